// Its types know this module only by a path that Node cannot import.
declare module 'selenium-webdriver/http/index.js' {
  export * from 'selenium-webdriver/http.js';
}
