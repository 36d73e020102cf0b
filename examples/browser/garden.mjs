const KEY = "garden";

// Starts the module with the garden that `storage` holds. Rejects if that does not load.
export async function openGarden(moduleBytes, storage) {
  const wasm = (await WebAssembly.instantiate(moduleBytes)).instance.exports;
  wasm.start(crypto.getRandomValues(new BigUint64Array(1))[0]);

  function buffer(length) {
    // This may grow the memory, so it comes first.
    const start = wasm.buffer(length);
    return new Uint8Array(wasm.memory.buffer, start, length);
  }

  function reply(isOk) {
    const text = new TextDecoder().decode(buffer(wasm.buffer_length()));
    if (!isOk) throw new Error(text);
    return text;
  }

  const saved = storage.getItem(KEY);
  if (saved !== null) {
    const bytes = new TextEncoder().encode(saved);
    buffer(bytes.length).set(bytes);
    reply(wasm.load());
  }
  return {
    flowers: () => JSON.parse(reply(wasm.flowers())),
    plant(x, y, hue) {
      reply(wasm.plant(x, y, hue));
      storage.setItem(KEY, reply(wasm.save()));
    },
  };
}
