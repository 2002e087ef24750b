/** A long list, drawn a page at a time. A row that has not changed keeps its element and focus. */

import { arrange } from "../../dom";

const PAGE = 30;

export class Rows<Item> {
  private items: Item[] = [];
  private drawn = new Map<string, HTMLElement>();
  private limit = PAGE;

  constructor(
    private readonly list: HTMLElement,
    private readonly more: HTMLElement,
    private readonly draw: (item: Item) => HTMLElement,
  ) {
    more.addEventListener("click", () => {
      const firstNew = this.limit;
      this.limit *= 3;
      this.show(this.items);
      list.children[firstNew]?.querySelector("a")?.focus();
    });
  }

  show(items: Item[]): void {
    this.items = items;
    this.drawn = new Map(
      items.slice(0, this.limit).map((item) => {
        const key = JSON.stringify(item);
        return [key, this.drawn.get(key) ?? this.draw(item)];
      }),
    );
    arrange(this.list, [...this.drawn.values()]);
    this.more.hidden = items.length <= this.limit;
  }
}
