/**
 * Assigns consecutive codes to distinct texts in insertion order. It is an open-addressing hash table in one typed array,
 * because a Map of a million strings spends most of its time on cache misses and garbage collection.
 */
export class TextIndex {
  readonly texts: string[];
  /** Pairs of a hash and 1 + an index into `texts`, with linear probing. The load factor is at most 0.5. */
  private slots = new Int32Array(16);
  private count = 0;

  /** Initial entries of `texts` are not indexed. */
  constructor(texts: string[] = []) {
    this.texts = texts;
  }

  /** Returns the index of `text` in `texts`, appending it if it is new. */
  intern(text: string): number {
    // FNV-1a, with the high bits folded into the low ones that choose the slot.
    let hash = 0x811c9dc5 | 0;
    for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
    hash ^= hash >>> 15;
    const { slots, texts } = this;
    let slot = (hash << 1) & (slots.length - 1);
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & (slots.length - 1)) {
      if (slots[slot] === hash && texts[slots[slot + 1] - 1] === text) return slots[slot + 1] - 1;
    }
    slots[slot] = hash;
    slots[slot + 1] = texts.push(text);
    if (4 * ++this.count > slots.length) this.grow();
    return texts.length - 1;
  }

  private grow(): void {
    const [oldSlots, slots] = [this.slots, new Int32Array(2 * this.slots.length)];
    for (let oldSlot = 0; oldSlot < oldSlots.length; oldSlot += 2) {
      if (oldSlots[oldSlot + 1] === 0) continue;
      let slot = (oldSlots[oldSlot] << 1) & (slots.length - 1);
      while (slots[slot + 1] !== 0) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = oldSlots[oldSlot];
      slots[slot + 1] = oldSlots[oldSlot + 1];
    }
    this.slots = slots;
  }
}
