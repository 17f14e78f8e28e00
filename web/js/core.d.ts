// Generated from the Rust core by crates/core/tests/suite/typescript.rs. Do not edit.

/**
 * One question.
 */
export type AdviceRow = { 
/**
 * What is measured.
 */
label: string, 
/**
 * For each system, with its default timers and with the advised ones.
 */
figures: Array<FigureView>, };

/**
 * Advice on a cluster.
 */
export type AdviceView = { 
/**
 * The cluster in a line.
 */
cluster: string, 
/**
 * What holds for both systems.
 */
summary: string, 
/**
 * etcd, and then ZooKeeper.
 */
systems: Array<SystemAdvice>, 
/**
 * The headings of each system's two columns.
 */
columns: [string, string], 
/**
 * The table.
 */
rows: Array<AdviceRow>, 
/**
 * How to read its figures.
 */
method: string, 
/**
 * The heading of the caveats.
 */
left_out: string, 
/**
 * What the model leaves out.
 */
caveats: Array<string>, };

/**
 * An algorithm on offer.
 */
export type AlgorithmView = { 
/**
 * Its name in scenarios.
 */
name: string, 
/**
 * Its name on a tab.
 */
label: string, 
/**
 * What it does, in a sentence.
 */
summary: string, };

/**
 * A height in the diagram. The first and last lie outside the window, unless the run ends there.
 */
export type AxisPoint = { 
/**
 * The height.
 */
y: number, 
/**
 * The time there.
 */
ms: number, 
/**
 * With even spacing, how many events have happened there.
 */
events: number, };

/**
 * A stretch of time in which a worker did one thing.
 */
export type Bar = { 
/**
 * The worker.
 */
worker: NodeId, 
/**
 * What it did.
 */
status: WorkerStatus, 
/**
 * The task's name; empty without a task.
 */
name: string, 
/**
 * The same, in short.
 */
label: string, 
/**
 * From whom it had just stolen the task.
 */
victim: NodeId | null, 
/**
 * The start.
 */
from_ms: number, 
/**
 * The end.
 */
to_ms: number, };

/**
 * A table with a row for each node.
 */
export type Board = { 
/**
 * Its heading.
 */
title: string, 
/**
 * How to read it.
 */
help: string, 
/**
 * The words for an entry that is settled and for one that is not, if it has entries.
 */
states: [string, string] | null, 
/**
 * A table's headings. A numbered board has none.
 */
headings: Array<string>, 
/**
 * The first column that it holds, from 1.
 */
first: number, 
/**
 * Each node's last column, by ID.
 */
lengths: Array<number>, 
/**
 * The rows that were asked for.
 */
rows: Array<Row>, 
/**
 * The cells that messages in flight are bringing to those rows.
 */
parcels: Array<Parcel>, };

/**
 * What a run has to show beside its nodes.
 */
export type BoardsOffer = { 
/**
 * The main board's heading.
 */
title: string, 
/**
 * Whether the boards are the picture, unless the reader chooses otherwise.
 */
matter: boolean, };

/**
 * A sentence at which a lesson pauses.
 */
export type CaptionView = { 
/**
 * When it shows.
 */
at_ms: number, 
/**
 * How many events of that instant come first, if not all.
 */
after_events?: number, 
/**
 * What it says.
 */
text: string, 
/**
 * The nodes that it is about.
 */
highlight: Array<NodeId>, 
/**
 * The tab that it brings forward.
 */
tab: string | null, 
/**
 * If it asks the reader to predict, the answers on offer.
 */
choices: Array<string>, 
/**
 * The right choice, from 1.
 */
answer: number | null, };

/**
 * A task.
 */
export type CardView = { 
/**
 * Its name, in short.
 */
label: string, 
/**
 * How long it takes, or how many tasks it will make.
 */
detail: string, 
/**
 * Whether it blocks.
 */
blocks: boolean, };

/**
 * One cell of a board.
 */
export type Cell = { 
/**
 * Its first column.
 */
column: number, 
/**
 * Its last.
 */
through: number, 
/**
 * What it stands for.
 */
kind: CellKind, 
/**
 * Its main text.
 */
text: string, 
/**
 * A second line, such as "term 3".
 */
detail: string, 
/**
 * The same for a small cell, such as "t3".
 */
brief: string, 
/**
 * The number of its `shade-` and `tint-` tokens.
 */
shade: number | null, 
/**
 * Whether it is committed or chosen.
 */
settled: boolean, 
/**
 * Whether it decided the latest comparison.
 */
decisive: boolean, };

/**
 * What a cell stands for, which picks how it is drawn.
 */
export type CellKind = "plain" | "entry" | "configuration" | "snapshot";

/**
 * One series at one point.
 */
export type CellView = { 
/**
 * The series' place.
 */
series: number, 
/**
 * The point's place.
 */
point: number, 
/**
 * What it is called.
 */
name: string, 
/**
 * Its scenario's JSON.
 */
scenario: string, 
/**
 * The seed from which its trials' seeds derive.
 */
seed: number, 
/**
 * When its scenario ends.
 */
until_ms: number, 
/**
 * The time up to which a trial runs on.
 */
cap_ms: number, 
/**
 * What others found for the experiment's figure, by the statistic's name.
 */
reference: { [key in string]?: number }, };

/**
 * One promise of the algorithm.
 */
export type CheckView = { 
/**
 * Its name in reports.
 */
property: string, 
/**
 * What it says.
 */
label: string, 
/**
 * How it was broken, if it has been.
 */
violation: ViolationView | null, };

/**
 * An event in the diagram.
 */
export type ClickTarget = { 
/**
 * Its index.
 */
event: number, 
/**
 * Where its arrow or rule begins and where it ends, each as x and y. A dot has both alike.
 */
line: [number, number, number, number], };

/**
 * Nodes, cuts and messages.
 *
 * The frame's numbers are the messages in flight, eight each: serial, sender, receiver,
 * departure (ms), arrival (ms), death (ms, or −1 if none is in store), [`MessageClass`] by position,
 * and an index into `labels` (or −1 when there are too many messages to label).
 */
export type ClusterStage = { 
/**
 * Whether messages travel round a ring.
 */
ring: boolean, 
/**
 * Whether messages and timers wait to be chosen.
 */
manual: boolean, 
/**
 * Every node, by ID.
 */
nodes: Array<NodeView>, 
/**
 * How many votes win.
 */
quorum: number, 
/**
 * Who is a member, if that is worth showing.
 */
roster: Roster | null, 
/**
 * The sides of a partition; one group when everyone is somehow connected.
 */
groups: Array<Array<NodeId>>, 
/**
 * Directed cuts inside the groups, as sender and receiver.
 */
cuts: Array<[NodeId, NodeId]>, 
/**
 * Where the nodes stand.
 */
regions: Array<RegionView>, 
/**
 * For each two regions, by their places, the round trip and any loss.
 */
pings: Array<[number, number, string]>, 
/**
 * The same for the first links between two nodes that have conditions of their own.
 */
own_links: Array<[NodeId, NodeId, string]>, 
/**
 * The distinct labels of the messages in flight.
 */
labels: Array<string>, 
/**
 * All messages in flight. In a storm the frame holds a steady sample of them.
 */
in_flight: number, 
/**
 * The latest client requests, oldest first.
 */
requests: Array<RequestView>, 
/**
 * Messages that died a moment ago.
 */
losses: Array<LossView>, 
/**
 * A typical one-way latency, to time fades by.
 */
beat_ms: number, 
/**
 * Its logs, ballot boxes or the like, if it has any.
 */
boards: BoardsOffer | null, };

/**
 * How a setting is entered.
 */
export type Control = { "kind": "flag" } | { "kind": "count", 
/**
 * The least.
 */
min: number, 
/**
 * The most.
 */
max: number, } | { "kind": "time" } | { "kind": "range" } | { "kind": "probability" } | { "kind": "choice", 
/**
 * Each name and its label.
 */
choices: Array<[string, string]>, } | { "kind": "list", 
/**
 * If they are node IDs, every node's name.
 */
names: Array<string>, };

/**
 * Everything about a scenario that a form can change.
 */
export type Description = { 
/**
 * The scenario's algorithm.
 */
algorithm: AlgorithmView, 
/**
 * The scenario's title.
 */
title: string | null, 
/**
 * Its captions, in order of time.
 */
captions: Array<CaptionView>, 
/**
 * The task that it sets, if it is an exercise.
 */
exercise: ExerciseView | null, 
/**
 * The number of nodes or workers.
 */
size: SettingView, 
/**
 * The algorithm's options.
 */
options: Array<SettingView>, 
/**
 * The seed, the length of the run, the network and the disk.
 */
world: Array<SettingView>, 
/**
 * One-click settings.
 */
presets: Array<PresetView>, 
/**
 * The rules that can be switched off.
 */
rules: Array<RuleView>, };

/**
 * A window of the sequence diagram. Time runs down.
 */
export type Diagram = { 
/**
 * The lanes' headings.
 */
head: Drawing, 
/**
 * The window.
 */
body: Drawing, 
/**
 * Where time stands, in order. It is linear between two of these.
 */
axis: Array<AxisPoint>, 
/**
 * The events that can be clicked.
 */
targets: Array<ClickTarget>, 
/**
 * What is left out of a window that holds too much.
 */
omitted: string | null, };

/**
 * Which window to lay out, and how.
 */
export type DiagramQuery = { 
/**
 * Whether each event gets a row, or height stands for time.
 */
is_even: boolean, 
/**
 * Whether to show heartbeats.
 */
heartbeats: boolean, 
/**
 * Pixels to a row, or to a millisecond.
 */
scale: number, 
/**
 * A count of events, which stands for the last row among them, or a time in milliseconds.
 */
anchor: number, 
/**
 * How far down the anchor stands.
 */
above: number, 
/**
 * The window's width.
 */
width: number, 
/**
 * Where the window's top is. The room above it is left for headings.
 */
top: number, 
/**
 * Where its bottom is.
 */
height: number, 
/**
 * Spaced by time, a window with more events than this is thinned.
 */
most: number, };

/**
 * Shapes, and labels above them. Lengths are pixels, and colours are names of the page's tokens.
 */
export type Drawing = { 
/**
 * Its width.
 */
width: number, 
/**
 * Its height.
 */
height: number, 
/**
 * From back to front.
 */
shapes: Array<Shape>, 
/**
 * No two of them overlap.
 */
labels: Array<Label>, };

/**
 * An election or a broken promise, on the timeline.
 */
export type Episode = { 
/**
 * Who led since the episode before, and for how long.
 */
before: string | null, 
/**
 * When it began, if the logs have times.
 */
when: string | null, 
/**
 * Its cause, in a few words.
 */
cause: string, 
/**
 * Its result, in a few words.
 */
result: string, 
/**
 * How long it left the cluster without a leader.
 */
leaderless: string | null, 
/**
 * Whether it is a broken promise.
 */
is_violation: boolean, 
/**
 * All of that in sentences.
 */
story: LogSentence, };

/**
 * A statistic.
 */
export type EstimateView = { 
/**
 * Its value.
 */
value: number, 
/**
 * Its 95% confidence interval.
 */
interval: [number, number] | null, 
/**
 * The trial that came nearest. If that is unfinished, the value is only a bound.
 */
trial: TrialView, };

/**
 * One event, or a crowd of like ones, told.
 */
export type EventView = { 
/**
 * Its place in the run, from 0.
 */
index: number, 
/**
 * The later events of its crowd.
 */
others: Array<number>, 
/**
 * When it happened.
 */
at_ms: number, 
/**
 * Where it happened.
 */
node: NodeId | null, 
/**
 * The index of the event that caused it.
 */
cause: number | null, 
/**
 * How much it matters.
 */
weight: Weight, 
/**
 * What happened and why.
 */
text: string, 
/**
 * The nodes in that text.
 */
mentions: Array<Mention>, 
/**
 * The catalogue keys of its notes or, if it has none, of its message or timer. A card of rules lists them.
 */
notes: Array<string>, 
/**
 * The rules that are off, and would have decided it otherwise.
 */
breaks: Array<string>, };

/**
 * What to export.
 */
export type Excerpt = { 
/**
 * The first instant.
 */
from_ms: number, 
/**
 * The last instant.
 */
until_ms: number, 
/**
 * For a picture of that instant, how many of its events have happened, if not all.
 */
after_events?: number, 
/**
 * Whether a diagram shows heartbeats. Traces always hold them.
 */
heartbeats: boolean, 
/**
 * Whether a sequence diagram spaces events by time, and not evenly.
 */
by_time: boolean, 
/**
 * Whether an SVG file takes the dark theme's colours.
 */
dark: boolean, };

/**
 * What the page needs to let an exercise be solved. Its goal is left to the marker.
 */
export type ExerciseView = { 
/**
 * What to do.
 */
task: string, 
/**
 * Help that is shown on request.
 */
hint: string | null, 
/**
 * The names of the actions that may be added.
 */
allow: Array<string>, 
/**
 * How many may be added.
 */
most_actions: number | null, 
/**
 * How many have been. They are the last in the scenario's list.
 */
used: number, 
/**
 * None may be added before this time.
 */
from_ms: number, 
/**
 * Whether the answer is a script.
 */
asks_for_script: boolean, };

/**
 * One cell of the table.
 */
export type FigureView = { 
/**
 * The figure, with its unit.
 */
text: string, 
/**
 * Whether it is bad news.
 */
is_alarming: boolean, 
/**
 * The fragment of a link to a run that shows it. A column with no timers has none.
 */
run: string | null, };

/**
 * A format that [`write_export`] writes.
 */
export type Format = "jsonl" | "mermaid" | "shiviz" | "chrome" | "svg" | "logs";

/**
 * The run at the playhead. It holds until the next event: motion is computed from its times.
 */
export type Frame = { 
/**
 * How many events have happened.
 */
events: number, 
/**
 * One line of totals, such as "Term 3 · leader S2 · 148 messages".
 */
summary: string, 
/**
 * The latest event worth a sentence, in short, or how the cluster has stood since.
 */
caption: EventView | null, 
/**
 * The algorithm's promises, and whether each has held so far.
 */
checks: Array<CheckView>, 
/**
 * What to draw.
 */
stage: Stage, 
/**
 * Bulk numbers, laid out as the kind of stage describes.
 */
numbers: Float64Array, };

/**
 * What each worker did when. It has either bars or shares.
 */
export type Gantt = { 
/**
 * How many lanes there are.
 */
workers: number, 
/**
 * The end of the time axis.
 */
end_ms: number, 
/**
 * Every stretch of time, in a run that is small enough.
 */
bars: Array<Bar>, 
/**
 * Otherwise, for each worker and each equal column of time, the percentages that
 * it spent running, stealing, and blocked or paused.
 */
shares: Array<Array<[number, number, number]>>, };

/**
 * What is known of a target, and what can be done to it.
 */
export type Inspection = { 
/**
 * What it is.
 */
title: string, 
/**
 * Its state, as labels and values.
 */
fields: Array<[string, string]>, 
/**
 * The actions that make sense now.
 */
offers: Array<Offer>, };

/**
 * One line of text, 13 pixels high.
 */
export type Label = { 
/**
 * Its centre.
 */
x: number, 
/**
 * Its centre.
 */
y: number, 
/**
 * The most that it may measure.
 */
width: number, 
/**
 * What it says.
 */
text: string, 
/**
 * Its colour.
 */
fill: string, 
/**
 * The event that it names.
 */
event: number | null, };

/**
 * What happened, in short.
 */
export type LogAnswer = { 
/**
 * The most important comes first.
 */
sentences: Array<LogSentence>, 
/**
 * What is unknown, assumed or left out.
 */
notes: Array<string>, 
/**
 * How many episodes the timeline has.
 */
episodes: number, 
/**
 * The one to show first: a broken promise, or else the longest time without a leader.
 */
worst: number, };

/**
 * Something that is said of the logs.
 */
export type LogSentence = { 
/**
 * What is said.
 */
text: string, 
/**
 * Whether it goes beyond what was logged.
 */
is_inferred: boolean, 
/**
 * The lines that it rests on.
 */
lines: Array<Quote>, };

/**
 * A message that died.
 */
export type LossView = { 
/**
 * Its sender.
 */
from: NodeId, 
/**
 * Its receiver.
 */
to: NodeId, 
/**
 * How far it got, from 0 to 1.
 */
progress: number, 
/**
 * When it died.
 */
at_ms: number, 
/**
 * What it was doing.
 */
class: MessageClass, };

/**
 * An action on the timeline.
 */
export type Mark = { 
/**
 * When it applies.
 */
at_ms: number, 
/**
 * What sort of action it is.
 */
kind: MarkKind, 
/**
 * The action in words.
 */
text: string, };

/**
 * The sorts of action.
 */
export type MarkKind = "fault" | "repair" | "request";

/**
 * Nodes that have the same part.
 */
export type MemberGroup = { 
/**
 * Such as "Old voters".
 */
label: string, 
/**
 * Each node, and whether it has given its vote or stored its copy.
 */
nodes: Array<[NodeId, boolean]>, 
/**
 * How many of them must agree, or 0 if they do not count.
 */
needed: number, 
/**
 * That number in words, with how many do.
 */
tally: string, };

/**
 * A node's name in a text.
 */
export type Mention = { 
/**
 * Where it starts, in UTF-16 units.
 */
start: number, 
/**
 * Where it ends.
 */
end: number, 
/**
 * The node.
 */
node: NodeId, 
/**
 * Its role at the time of which the text speaks, if it has one.
 */
role: Role | null, };

/**
 * What a message does, which picks how it is drawn.
 */
export type MessageClass = "request" | "grant" | "refusal" | "announcement" | "data" | "heartbeat";

/**
 * Something that trials measure.
 */
export type MetricView = { 
/**
 * Its name in reports.
 */
name: string, 
/**
 * Its label.
 */
label: string, 
/**
 * Its unit, or nothing for a count.
 */
unit: string, 
/**
 * Its label and unit, for an axis.
 */
axis: string, 
/**
 * What exactly is measured.
 */
help: string, 
/**
 * Whether the lowest value is the worst.
 */
more_is_better: boolean, 
/**
 * Whether a trial runs on until it is known.
 */
is_awaited: boolean, };

/**
 * A time, and a place among the events of that instant.
 */
export type Moment = { 
/**
 * The instant.
 */
at_ms: number, 
/**
 * How many of its events have happened, if not all.
 */
after_events?: number, };

/**
 * A node's or worker's ID, from 1.
 */
export type NodeId = number;

/**
 * One node on the stage.
 */
export type NodeView = { 
/**
 * Its ID.
 */
id: NodeId, 
/**
 * Its name.
 */
name: string, 
/**
 * Its role, which picks its shape and colour.
 */
role: Role, 
/**
 * Its role in the algorithm's own word.
 */
title: string, 
/**
 * Its term, epoch, priority or ballot, in short.
 */
badge: string, 
/**
 * Whether it is frozen.
 */
paused: boolean, 
/**
 * Whom it follows.
 */
leader: NodeId | null, 
/**
 * Its foremost timer's start and deadline, in milliseconds. On a manual network it has neither.
 */
timer: [number, number] | null, 
/**
 * How many votes it holds.
 */
votes: number, 
/**
 * Its disk and its clock in short, where an action has made them unlike the others'.
 */
oddities: Array<string>, };

/**
 * An action ready to be taken.
 */
export type Offer = { 
/**
 * The button's text.
 */
label: string, 
/**
 * The scenario's `do`.
 */
action: string | Record<string, any>, 
/**
 * A field of the action's body that the user may fill in first, and its label.
 */
input: [string, string] | null, };

/**
 * What one message carries.
 */
export type Parcel = { 
/**
 * The message's serial.
 */
serial: number, 
/**
 * Its cells, each in the column for which it is bound.
 */
cells: Array<Cell>, };

/**
 * An experiment, ready to run.
 */
export type PlanView = { 
/**
 * What its author calls it.
 */
title: string | null, 
/**
 * What to look for.
 */
help: string | null, 
/**
 * What is run, in lines of text.
 */
setup: Array<string>, 
/**
 * The rules that are off, likewise.
 */
rules_off: Array<string>, 
/**
 * Each series' name.
 */
series: Array<string>, 
/**
 * The name of each series' reference values, if it has any.
 */
references: Array<string | null>, 
/**
 * The swept parameter's name and unit.
 */
parameter: string, 
/**
 * Each point's name.
 */
points: Array<string>, 
/**
 * Each point's number, if all are numbers and they ascend.
 */
xs: Array<number> | null, 
/**
 * The name of the figure to show first.
 */
figure: string | null, 
/**
 * The name of the statistic to show first.
 */
statistic: string, 
/**
 * Whether to begin with a logarithmic axis.
 */
log_scale: boolean, 
/**
 * How many trials each cell has.
 */
trials: number, 
/**
 * Every point of the first series, then of the second, and so on.
 */
cells: Array<CellView>, 
/**
 * Every figure that trials can give.
 */
figures: Array<MetricView>, 
/**
 * Each statistic's name and label.
 */
statistics: Array<[string, string]>, };

/**
 * Where playback stands.
 */
export type Playhead = { 
/**
 * The simulated time.
 */
time_ms: number, 
/**
 * The same, with the place among that instant's events.
 */
moment: Moment, 
/**
 * How many events have happened.
 */
events: number, 
/**
 * A frame holds while this stays the same.
 */
version: number, 
/**
 * The end of the timeline.
 */
end_ms: number, 
/**
 * On a manual network, the steps that stand in for time.
 */
steps: Steps | null, 
/**
 * Why playback should pause here, if it should.
 */
stop: StopReason | null, };

/**
 * The figures of a pool's whole run.
 */
export type PoolFigures = { 
/**
 * When the last task finished, if all did.
 */
makespan_ms: number | null, 
/**
 * The work divided by the makespan.
 */
speed_up: number | null, 
/**
 * The share of the workers' time that went on computing.
 */
utilisation: number | null, 
/**
 * Attempts to steal that succeeded.
 */
steals: number, 
/**
 * Attempts that found nothing.
 */
failed_steals: number, 
/**
 * T₁.
 */
work_ms: number, 
/**
 * T∞.
 */
span_ms: number, 
/**
 * max(T₁/P, T∞).
 */
bound_ms: number, };

/**
 * Workers and their queues.
 */
export type PoolStage = { 
/**
 * Every worker, by ID.
 */
workers: Array<WorkerView>, 
/**
 * The shared submission queue.
 */
submissions: QueueView, 
/**
 * In a pool with spare workers, the blocked tasks for which spares stand in.
 */
set_aside: QueueView | null, 
/**
 * Whether the workers are few enough for their tasks to be given as cards.
 */
has_cards: boolean, 
/**
 * Whether workers steal.
 */
steals: boolean, 
/**
 * From which end of its deque an owner takes.
 */
owner_takes_newest: boolean, 
/**
 * From which end a thief takes.
 */
thief_takes_newest: boolean, 
/**
 * Whether each worker has a run-next slot.
 */
has_slot: boolean, 
/**
 * How long a typical task takes, to time flights by.
 */
beat_ms: number, };

/**
 * Several settings at once.
 */
export type PresetView = { 
/**
 * The button's text.
 */
label: string, 
/**
 * What it sets, and why.
 */
help: string, 
/**
 * The edit to make.
 */
patch: Record<string, any>, };

/**
 * A leader's `matchIndex` and `nextIndex` for one follower.
 */
export type Progress = { 
/**
 * The last index known to match.
 */
matched: number, 
/**
 * The next index to send.
 */
next: number, };

/**
 * A queue of tasks.
 */
export type QueueView = { 
/**
 * How many tasks wait.
 */
length: number, 
/**
 * The tasks, oldest first. A long queue gives equally many from each end.
 */
cards: Array<CardView>, };

/**
 * A line of a log.
 */
export type Quote = { 
/**
 * Its file.
 */
file: string, 
/**
 * Its number there, from 1.
 */
line: number, 
/**
 * Its text, if that was kept.
 */
text: string | null, };

/**
 * What a cell's trials say of one figure.
 */
export type ReadingsView = { 
/**
 * How many gave a value.
 */
count: number, 
/**
 * How many ended before they could.
 */
unfinished: number, 
/**
 * The seed of the first of those.
 */
unfinished_seed: number | null, 
/**
 * The statistics of the values, by name.
 */
statistics: { [key in string]?: EstimateView }, 
/**
 * The trial with the worst value.
 */
worst: TrialView | null, 
/**
 * The width of the histogram's bars.
 */
bin_width: number, 
/**
 * The histogram's bars that are not empty: each one's middle, its size and a trial in it.
 */
bins: Array<[number, number, TrialView]>, 
/**
 * Trials of ascending value, each with the count of those up to it.
 */
steps: Array<[number, TrialView]>, };

/**
 * A region on the stage.
 */
export type RegionView = { 
/**
 * Its name.
 */
name: string, 
/**
 * Its nodes.
 */
nodes: Array<NodeId>, 
/**
 * Whether nothing passes between them and the other nodes.
 */
cut_off: boolean, 
/**
 * Failing it and cutting it off, or what undoes each.
 */
offers: Array<Offer>, };

/**
 * A stretch of time in which a node believed that it led.
 */
export type Reign = { 
/**
 * The leader.
 */
node: NodeId, 
/**
 * The start.
 */
from_ms: number, 
/**
 * The end.
 */
to_ms: number, };

/**
 * A client's request and its fate.
 */
export type RequestView = { 
/**
 * The node that was asked.
 */
node: NodeId, 
/**
 * The request, such as "set 5".
 */
label: string, 
/**
 * When it was made.
 */
asked_ms: number, 
/**
 * The answer, if one came.
 */
answer: string | null, 
/**
 * When the answer came.
 */
answered_ms: number | null, 
/**
 * Whether the answer was a refusal.
 */
refused: boolean, };

/**
 * What a cell's trials have shown so far.
 */
export type ResultView = { 
/**
 * How many have run.
 */
trials: number, 
/**
 * How many violated a property.
 */
violations: number, 
/**
 * The seed of the first of those.
 */
violation_seed: number | null, 
/**
 * How many had no failover, because a fault aimed at the leader found none.
 */
missed_crashes: number, 
/**
 * How many had no failover, because the faults left the leader in place.
 */
spared: number, 
/**
 * How many met a limit.
 */
limited: number, 
/**
 * Whether the first all did, so that no more are run.
 */
is_given_up: boolean, 
/**
 * How many learnt something by running past the scenario's end.
 */
ran_on: number, 
/**
 * The time by which the unfinished had no result.
 */
waited_ms: number | null, 
/**
 * Their writes that were acknowledged, in all.
 */
acknowledged: number, 
/**
 * The mean time of those.
 */
acknowledged_ms: number | null, 
/**
 * Their writes that were refused, or found no leader.
 */
refused: number, 
/**
 * Their writes that had no answer.
 */
unanswered: number, 
/**
 * The figures that they had to measure, by name.
 */
figures: { [key in string]?: ReadingsView }, };

/**
 * What a node takes itself to be.
 */
export type Role = "leader" | "follower" | "candidate" | "pre-candidate" | "looking" | "observer" | "store" | "resource" | "learner" | "spare" | "down";

/**
 * The members of a cluster in which they can change.
 */
export type Roster = { 
/**
 * What is being counted, such as "Copies of entry 3", if anything.
 */
subject: string | null, 
/**
 * The voters (in a joint configuration, the old and then the new), the learners and the rest.
 */
groups: Array<MemberGroup>, 
/**
 * For each node, the votes that it holds and needs in each majority that it goes by.
 */
tallies: Array<Array<[number, number]>>, };

/**
 * One node's part of a board.
 */
export type Row = { 
/**
 * The node.
 */
node: NodeId, 
/**
 * Its cells in the window.
 */
cells: Array<Cell>, 
/**
 * What its leader knows of its log.
 */
progress: Progress | null, 
/**
 * The entries that it deleted a moment ago.
 */
deleted: Array<Cell>, 
/**
 * When it did, and when they leave the picture.
 */
deleted_ms: [number, number], };

/**
 * A rule that can be switched off.
 */
export type RuleView = { 
/**
 * Its name under `broken`.
 */
name: string, 
/**
 * Its label.
 */
label: string, 
/**
 * What the rule says, and which options its switch also sets.
 */
help: string, 
/**
 * Whether it is off.
 */
broken: boolean, 
/**
 * Whether its absence only costs time, so that a hunt would find nothing.
 */
only_saves_time: boolean, 
/**
 * The edit that flips it.
 */
patch: Record<string, any>, };

/**
 * One field of a form.
 */
export type SettingView = { 
/**
 * The keys that lead to it in a scenario.
 */
path: Array<string>, 
/**
 * Its label.
 */
label: string, 
/**
 * What it means.
 */
help: string, 
/**
 * How it is entered.
 */
control: Control, 
/**
 * Its value, as a scenario writes it.
 */
value: boolean | number | string | number[], 
/**
 * Whether the scenario leaves it to the default.
 */
default: boolean, };

/**
 * One path.
 */
export type Shape = { 
/**
 * SVG path data.
 */
path: string, 
/**
 * The colour inside, or none if empty.
 */
fill: string, 
/**
 * The colour of the line, or none if empty.
 */
stroke: string, 
/**
 * The width of the line.
 */
width: number, 
/**
 * The length of a dash and of a gap, or 0 for a solid line.
 */
dash: number, 
/**
 * The event that it shows.
 */
event: number | null, };

/**
 * What the page draws of a run at one moment.
 */
export type Stage = { "kind": "cluster" } & ClusterStage | { "kind": "pool" } & PoolStage;

/**
 * How a part of a starting state is entered.
 */
export type StartControl = { "kind": "flag" } | { "kind": "count", 
/**
 * The least.
 */
min: number, 
/**
 * The most.
 */
max: number, } | { "kind": "node" } | { "kind": "log", 
/**
 * What that number is called.
 */
unit: string, 
/**
 * The most that it can be.
 */
max: number, } | { "kind": "commit" } | { "kind": "ballot" } | { "kind": "proposal" } | { "kind": "proposals" };

/**
 * One key of a node's starting state.
 */
export type StartField = { 
/**
 * Its name under the node in `initial`.
 */
key: string, 
/**
 * Its label.
 */
label: string, 
/**
 * What it takes.
 */
control: StartControl, };

/**
 * Every node's starting state.
 */
export type StartingState = { 
/**
 * The keys that a node can have.
 */
fields: Array<StartField>, 
/**
 * Each node's value for each key, stated or by default, as a scenario writes it.
 */
nodes: Record<string, any>[], 
/**
 * The shades that terms and rounds take in turn, as on the boards.
 */
shades: Array<number>, 
/**
 * Why the algorithm could not have reached it, if so.
 */
remark: string | null, };

/**
 * How far a run on a manual network has got.
 */
export type Steps = { 
/**
 * How many actions have been taken.
 */
done: number, 
/**
 * How many the run has.
 */
total: number, };

/**
 * Why playback pauses by itself.
 */
export type StopReason = "violation" | "end";

/**
 * Advice on one system.
 */
export type SystemAdvice = { 
/**
 * Its name.
 */
name: string, 
/**
 * How its defaults do, and what would do better.
 */
verdict: string, 
/**
 * The settings to change, as it takes them. There are none if no change is advised.
 */
flags: Array<string>, 
/**
 * What that change costs.
 */
cost: string | null, };

/**
 * Something on the stage that can be inspected.
 */
export type Target = "all" | { "node": NodeId } | { "link": [NodeId, NodeId] } | { "message": number };

/**
 * The whole run at a glance, thinned to what a bar can show.
 */
export type Timeline = { 
/**
 * The end of the bar.
 */
end_ms: number, 
/**
 * How far the run has been worked out.
 */
explored_ms: number, 
/**
 * Who led when. Reigns overlap when two nodes believe that they lead.
 */
reigns: Array<Reign>, 
/**
 * The scenario's actions.
 */
marks: Array<Mark>, 
/**
 * Broken promises.
 */
violations: Array<ViolationView>, 
/**
 * The limit that cut the run short, if one did.
 */
limit: string | null, };

/**
 * A timeout that is too short for the network.
 */
export type TimerWarning = { 
/**
 * The figures, and what to change.
 */
text: string, 
/**
 * The edit that makes that change.
 */
patch: Record<string, any>, };

/**
 * Tasks that moved to a worker.
 */
export type TransferView = { 
/**
 * From whose deque, if not from the submission queue.
 */
victim: NodeId | null, 
/**
 * How many.
 */
count: number, 
/**
 * When.
 */
at_ms: number, 
/**
 * Whether the one that it ran is still the task in hand.
 */
in_hand: boolean, };

/**
 * A task of a fork/join tree.
 */
export type TreeNode = { 
/**
 * Its name.
 */
name: string, 
/**
 * Its children's places in the list, unless it is a leaf or is folded.
 */
children: [number, number] | null, 
/**
 * How many tasks it makes, itself included.
 */
tasks: number, 
/**
 * Whether it lies on the critical path.
 */
critical: boolean, 
/**
 * Who runs it.
 */
worker: NodeId | null, 
/**
 * The index of the event in which it starts.
 */
started: number | null, 
/**
 * The index of the event in which it returns.
 */
finished: number | null, 
/**
 * What it returns.
 */
result: number | null, };

/**
 * A trial that can be opened.
 */
export type TrialView = { 
/**
 * The value that it gave.
 */
value: number, 
/**
 * The seed with which its cell's scenario replays it.
 */
seed: number, 
/**
 * Whether it is unfinished, so that the value is only a bound.
 */
is_unfinished: boolean, 
/**
 * If it finished, running this long past the scenario's end is enough to see that.
 */
overtime_ms: number, };

/**
 * A broken promise.
 */
export type ViolationView = { 
/**
 * When.
 */
at_ms: number, 
/**
 * The index of the event that broke it.
 */
event: number, 
/**
 * The nodes involved.
 */
nodes: Array<NodeId>, 
/**
 * What went wrong, with the values.
 */
text: string, 
/**
 * The nodes in that text.
 */
mentions: Array<Mention>, };

/**
 * The messages and timers that wait to be chosen.
 */
export type Waiting = { 
/**
 * The oldest messages, oldest first.
 */
messages: Array<WaitingMessage>, 
/**
 * How many messages wait in all.
 */
count: number, 
/**
 * The running timers, by node. A node's foremost comes first.
 */
timers: Array<WaitingTimer>, };

/**
 * A message that waits.
 */
export type WaitingMessage = { 
/**
 * Names it for as long as it waits.
 */
serial: number, 
/**
 * Its sender.
 */
from: NodeId, 
/**
 * Its receiver.
 */
to: NodeId, 
/**
 * Its place on that link, as actions count it.
 */
place: number, 
/**
 * Its name and key value.
 */
label: string, 
/**
 * What it does.
 */
class: MessageClass, 
/**
 * Whether an older message on its link must arrive first.
 */
is_behind: boolean, };

/**
 * A timer that runs.
 */
export type WaitingTimer = { 
/**
 * Its node.
 */
node: NodeId, 
/**
 * Its name in actions.
 */
name: string, 
/**
 * Its name in sentences.
 */
label: string, 
/**
 * Whether it is the one that the stage shows.
 */
is_shown: boolean, };

/**
 * How much an event matters to someone who watches.
 */
export type Weight = "routine" | "plain" | "decision" | "milestone";

/**
 * How a worker spends its time.
 */
export type WorkerStatus = "running" | "blocked" | "stealing" | "waiting" | "idle" | "paused";

/**
 * One worker on the stage.
 */
export type WorkerView = { 
/**
 * Its ID.
 */
id: NodeId, 
/**
 * What it is doing.
 */
status: WorkerStatus, 
/**
 * The same in words.
 */
state: string, 
/**
 * The task in hand.
 */
task: CardView | null, 
/**
 * When what it is doing began and will end, in milliseconds.
 */
timer: [number, number] | null, 
/**
 * Its deque.
 */
deque: QueueView, 
/**
 * The task in its run-next slot.
 */
run_next: CardView | null, 
/**
 * How many of its tasks are suspended at a join.
 */
suspended: number, 
/**
 * How many times longer than usual it takes over a task.
 */
slowness: number, 
/**
 * Whom it is trying to rob.
 */
victim: NodeId | null, 
/**
 * What it last took from another queue than its own.
 */
transfer: TransferView | null, };
