: 1798364423:0;echo first
: 1798364423:0;echo hÃ©llo ä¸ƒ¶çƒµƒ¬
: 1798364423:0;for n in 1 2; do\
echo line-$n; done
