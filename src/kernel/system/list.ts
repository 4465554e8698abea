import { Heap } from "./store";

/** An array of numbers on the heap. It does not know its length. */
@unmanaged
export class List<Item> {
  @inline static allocate<Item>(count: i32): List<Item> {
    return changetype<List<Item>>(Heap.array(count, u32(sizeof<Item>())));
  }
  @inline at(index: i32): Item {
    return load<Item>(changetype<usize>(this) + sizeof<Item>() * index);
  }
  @inline put(index: i32, item: Item): void {
    store<Item>(changetype<usize>(this) + sizeof<Item>() * index, item);
  }
  @inline free(): void {
    Heap.free(changetype<usize>(this));
  }
}
