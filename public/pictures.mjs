// Posts an image to a chat, made as small as models want it.

/** Models scale a larger one down themselves, and some refuse it. */
const LONGEST_SIDE = 2000;
const USUAL_BYTES = 1024 * 1024;
const TAKEN_AS_IT_IS = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const PATIENCE_MS = 120_000;

/** @param {File} file @returns {Promise<Blob>} */
async function fitted(file) {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not an image that this browser can read. Name other files with @.`);
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  if (scale === 1 && file.size <= USUAL_BYTES && TAKEN_AS_IT_IS.includes(file.type)) return file;
  const canvas = new OffscreenCanvas(Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale));
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  // A JPEG has no transparency, which would turn black.
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: 'image/jpeg', quality: 0.88 });
}

/** Gives the image's id. An error's message is for people. @param {File} file @param {string} url */
export async function post(file, url) {
  const body = await fitted(file);
  const reply = await fetch(url, { method: 'POST', body, signal: AbortSignal.timeout(PATIENCE_MS) })
    .then((response) => response.json())
    .catch(() => ({ message: 'The image could not be added: the connection failed.' }));
  if (!reply.image_id) throw new Error(reply.message);
  return reply.image_id;
}
