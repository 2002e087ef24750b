/** The Review tab: where the minutes and the transcript differ. */

import "./review.css";

import { mayPass } from "../../api";
import { Rows, button, element, setText } from "../../dom";
import { attempt, explain, tell } from "../messages";
import { pollWhileShown } from "../poller";
import type { Session } from "../session";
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

interface Progress {
  state: string;
  report: Report | null;
}

const FIRST_GAPS = 10;

/** One kind of difference. With none, it is hidden. */
class Section<Item> {
  readonly root: HTMLElement;
  private readonly count = element("span", { class: "count" });
  private readonly rows: Rows<Item>;

  constructor(title: string, hint: string, draw: (item: Item) => HTMLElement) {
    const heading = element("h3", {}, `${title} `, this.count);
    const about = element("p", { class: "hint" }, hint);
    const list = element("ul");
    this.rows = new Rows(list, draw);
    this.root = element("section", { hidden: "" }, heading, about, list);
  }

  show(items: readonly Item[], total = items.length): void {
    this.rows.show(items);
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
    view.root.classList.add("small");
    const poller = pollWhileShown(view, () => this.look());
    setText(state, "Checking the minutes against the transcript…");
    session.onChanges(({ utterances, points, outcomes }) => {
      if (utterances.length + points.length + outcomes.length) poller.want();
    });
    view.onShow(() => poller.want());
    more.addEventListener("click", () => {
      this.showsAll = !this.showsAll;
      this.show(this.report!);
    });
  }

  private async look(): Promise<boolean> {
    try {
      const { state, report } = await this.session.api.json<Progress>("GET", "/review");
      if (report) this.show(report);
      else if (this.session.records.status?.ready === false)
        setText(this.state, "Waiting for the server's models to start…");
      return state === "pending";
    } catch (fault) {
      setText(this.state, explain(fault));
      return mayPass(fault);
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
    const show = button(`Go to ${kind}`, () =>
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
