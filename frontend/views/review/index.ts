/** The Review tab: where the minutes and the transcript differ. */

import "./review.css";

import { ApiError } from "../../api";
import { arrange, element, setText } from "../../dom";
import { Follower } from "../follower";
import { attempt, explain, tell } from "../messages";
import type { Session } from "../pane";
import { sourceButton } from "../sources";
import { addView } from "../tabs";

interface Unsupported {
  kind: "point" | "decision" | "action";
  id: string;
  text: string;
  sentence: string;
  explanation: string;
  plain: boolean;
  nearest: string[];
}

interface Gap {
  quotation: string;
  sources: string[];
  passage: string[];
  weight: number;
}

interface Report {
  checked: number;
  unsupported: Unsupported[];
  uncovered: Gap[];
}

const FIRST_GAPS = 10;

/** A list whose rows stay as they are for as long as they say the same. */
class Section<Item> {
  readonly root: HTMLElement;
  private readonly count = element("span", { class: "count" });
  private readonly list = element("ul");
  private rows = new Map<string, HTMLElement>();

  constructor(
    title: string,
    hint: string,
    private readonly draw: (item: Item) => HTMLElement,
  ) {
    const heading = element("h3", {}, `${title} `, this.count);
    const about = element("p", { class: "hint" }, hint);
    this.root = element("section", { hidden: "" }, heading, about, this.list);
  }

  show(items: readonly Item[], total = items.length): void {
    this.rows = new Map(
      items.map((item) => {
        const key = JSON.stringify(item);
        return [key, this.rows.get(key) ?? this.draw(item)];
      }),
    );
    arrange(this.list, [...this.rows.values()]);
    setText(this.count, String(total));
    this.root.hidden = total === 0;
  }
}

class Review {
  private readonly view = addView("review", "Review");
  private readonly state = element("p", { role: "status", tabindex: "-1" });
  private readonly more = element("button", { class: "quiet", hidden: "" });
  private readonly unsupported = new Section<Unsupported>(
    "No support in the transcript",
    "Correct the line, or the transcript if it misheard.",
    (line) => this.drawLine(line),
  );
  private readonly doubtful = new Section<Unsupported>(
    "Worth a second look",
    "These may be right, and only worded differently.",
    (line) => this.drawLine(line),
  );
  private readonly uncovered = new Section<Gap>(
    "Not in the minutes",
    "Talk that seems to matter, and that no line covers.",
    (gap) => this.drawGap(gap),
  );
  private report: Report | null = null;
  private showsAll = false;

  constructor(private readonly session: Session) {
    const { view, state, more } = this;
    view.root.append(state, this.unsupported.root, this.doubtful.root, this.uncovered.root, more);
    const follower = new Follower(
      () => view.isShown && !document.hidden,
      () => this.look(),
    );
    setText(state, "Checking the minutes against the transcript…");
    session.onChanges(({ utterances, points, outcomes }) => {
      if (utterances.length + points.length + outcomes.length) follower.want();
    });
    view.onShow(() => follower.want());
    document.addEventListener("visibilitychange", () => follower.resume());
    more.addEventListener("click", () => {
      this.showsAll = !this.showsAll;
      this.show(this.report!);
    });
  }

  private async look(): Promise<boolean> {
    try {
      const response = await this.session.api.request("GET", "/review");
      const { state, report } = (await response.json()) as { state: string; report: Report | null };
      if (report) this.show(report);
      else if (this.session.records.status?.ready === false)
        setText(this.state, "Waiting for the server's models to start…");
      this.view.root.dataset.state = state;
      return state === "pending";
    } catch (fault) {
      setText(this.state, explain(fault));
      return !(fault instanceof ApiError) || fault.status >= 500;
    }
  }

  private show(report: Report): void {
    const { checked, unsupported, uncovered } = (this.report = report);
    const hadFocus = this.view.root.contains(document.activeElement);
    const byWeight = [...uncovered].sort((one, other) => other.weight - one.weight);
    const weightiest = new Set(byWeight.slice(0, FIRST_GAPS));
    this.unsupported.show(unsupported.filter((line) => line.plain));
    this.doubtful.show(unsupported.filter((line) => !line.plain));
    this.uncovered.show(
      uncovered.filter((gap) => this.showsAll || weightiest.has(gap)),
      uncovered.length,
    );
    this.more.hidden = uncovered.length <= FIRST_GAPS;
    setText(this.more, this.showsAll ? "Show fewer" : `Show all ${uncovered.length}`);
    const lines = checked === 1 ? "1 line of the minutes was" : `${checked} lines of the minutes were`;
    const verdict = unsupported.length + uncovered.length ? "" : " No differences were found.";
    setText(
      this.state,
      checked
        ? `${lines} checked against the transcript.${verdict}`
        : "There are no minutes yet. Once there are, they are checked against the transcript here.",
    );
    if (hadFocus && !this.view.root.contains(document.activeElement))
      this.state.focus({ preventScroll: true });
  }

  private drawLine({ kind, id, text, sentence, explanation, nearest }: Unsupported): HTMLElement {
    const [before, ...after] = text === sentence ? [text] : text.split(sentence);
    const marked = after.length ? [element("mark", {}, sentence), after.join(sentence)] : [];
    const source = nearest.length ? sourceButton(this.session, nearest) : "";
    const show = element("button", {}, `Go to ${kind}`);
    show.addEventListener("click", () =>
      kind === "point" ? this.session.showPoint(id) : this.session.showOutcome(id),
    );
    return element(
      "li",
      {},
      element("p", { class: "said", dir: "auto" }, before!, ...marked),
      element(
        "div",
        { class: "row hint" },
        element("span", {}, `${explanation} `, source),
        show,
      ),
    );
  }

  private drawGap({ quotation, sources, passage }: Gap): HTMLElement {
    const summarize = element("button", { class: "for-editors" }, "Summarize");
    summarize.addEventListener("click", () =>
      attempt(async () => {
        if (summarize.ariaDisabled === "true") return;
        summarize.ariaDisabled = "true";
        try {
          await this.session.api.request("POST", "/points", { sources: passage });
        } catch (fault) {
          summarize.ariaDisabled = "false";
          throw fault;
        }
        setText(summarize, "Point added");
        tell("Writing a point about this passage.");
      }),
    );
    return element(
      "li",
      {},
      element("p", { class: "said", dir: "auto" }, quotation),
      element("div", { class: "row" }, sourceButton(this.session, sources), summarize),
    );
  }
}

export function mountReview(session: Session): void {
  new Review(session);
}
