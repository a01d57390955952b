// The view of the plan by stack, and the choice of its base.
import {
  ConfigurationTarget,
  EventEmitter,
  Range,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
  workspace,
  type Disposable,
  type TreeDataProvider,
  type TreeView,
} from "vscode";
import type { Location } from "vscode-languageclient/node";

/** A part of the server's answer to `pulint/plan`. */
export interface PlanNode {
  kind: string;
  label: string;
  detail: string;
  location: Location | null;
  children: PlanNode[];
}

interface Row extends PlanNode {
  id: string;
}

/** VS Code keeps a row folded if it once had no children, unless it gets another id with them. */
function rowsOf(nodes: PlanNode[], parent: string): Row[] {
  return nodes.map((node, index) => ({ ...node, id: [parent, index, node.label, node.children.length > 0].join("/") }));
}

/** A plan covers every stack, so it waits for a pause in the typing. */
const PAUSE_MS = 400;
const ICONS: Record<string, [icon: string, color?: string] | undefined> = {
  stack: ["layers"],
  error: ["error", "list.errorForeground"],
  fail: ["error", "list.errorForeground"],
  replace: ["diff-modified", "list.errorForeground"],
  delete: ["diff-removed", "list.errorForeground"],
  unknown: ["question", "list.warningForeground"],
  unchecked: ["question", "list.warningForeground"],
  create: ["diff-added"],
  move: ["diff-renamed"],
};

export function chosenBase(): string {
  const base = workspace.getConfiguration("pulint").get<unknown>("base");
  return typeof base === "string" ? base : "";
}

export async function chooseBase(): Promise<void> {
  const base = await window.showInputBox({
    title: "Plan edits against",
    prompt: "A branch, tag or commit, such as origin/main. Leave it empty for HEAD.",
    value: chosenBase(),
  });
  if (base !== undefined) {
    const target = workspace.workspaceFolders ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
    await workspace.getConfiguration("pulint").update("base", base.trim() || undefined, target);
  }
}

export class PlanView implements TreeDataProvider<Row>, Disposable {
  private readonly changes = new EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view: TreeView<Row> = window.createTreeView("pulint.plan", { treeDataProvider: this });
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly requestPlan: () => Promise<PlanNode[]>) {}

  refresh(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.changes.fire(undefined);
    }, PAUSE_MS);
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (parent) {
      return rowsOf(parent.children, parent.id);
    }
    this.view.description = `against ${chosenBase() || "HEAD"}`;
    try {
      return rowsOf(await this.requestPlan(), "");
    } catch (error) {
      const detail = error instanceof Error ? error.message : String(error);
      return rowsOf([{ kind: "error", label: "Nothing is planned", detail, location: null, children: [] }], "");
    }
  }

  getTreeItem({ id, kind, label, detail, location, children }: Row): TreeItem {
    const item = new TreeItem(label, children.length > 0 ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.None);
    const [icon, color] = ICONS[kind] ?? ["edit"];
    item.id = id;
    item.description = detail;
    item.tooltip = `${label}: ${detail}`;
    item.iconPath = new ThemeIcon(icon, color === undefined ? undefined : new ThemeColor(color));
    if (location) {
      const { start } = location.range;
      const selection = new Range(start.line, start.character, start.line, start.character);
      item.command = { title: "Go to the line", command: "vscode.open", arguments: [Uri.parse(location.uri), { selection }] };
    }
    return item;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.view.dispose();
    this.changes.dispose();
  }
}
