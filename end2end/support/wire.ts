// Generated from app/protocol by: UPDATE_WIRE_TYPES=1 cargo test --package neural-terminal-protocol

export type Accepted = { row_id: RowId, };

export type AgentMode = "shared" | "status_only";

export type AgentName = { id: string, name: string, };

export type AgentOption = { id: string, name: string, value: string, choices: Array<Alternative>, 
/**
 * It is the model or the mode.
 */
is_main: boolean, };

export type Agents = { agents: Array<AgentName>, 
/**
 * What to do, if there are none.
 */
problem: string | null, };

export type Alternative = { value: string, name: string, description: string | null, };

export type AnswerStatus = "queued" | "waiting" | "answering" | "failed" | "done";

export type ApiError = { code: ErrorCode, message: string, };

export type Appearance = { 
/**
 * A family's name. Empty for the usual one.
 */
font: string, scheme: Scheme, cursor: Cursor, };

export type Attachment = { 
/**
 * The output is that of `last_command` alone, which the person picked.
 */
is_one_command?: boolean, terminal_id: TerminalId, output: string, sequence: number, id: TerminalId, title: string, scope: Scope, status: Status, exit_code: number | null, cols: number, rows: number, agent_mode: AgentMode, 
/**
 * A tool is at work in it, or just was.
 */
agent_active: boolean, channel_id: ChannelId | null, creator_id: UserId, 
/**
 * Whether the caller may rename it, end it and pause agents in it.
 */
can_manage: boolean, 
/**
 * The people connected to a Team Terminal.
 */
participant_ids: Array<UserId>, 
/**
 * Absent for a terminal on the server's own machine.
 */
machine?: MachineInfo | null, 
/**
 * Its shell was lost with its host, and nobody has typed in the fresh one yet.
 */
revived?: boolean, 
/**
 * A program seems to be waiting for a password.
 */
asks_secret?: boolean, 
/**
 * Present while it is a private terminal that its creator has shared.
 */
sharing?: Sharing | null, 
/**
 * The caller may watch it, and no more.
 */
view_only?: boolean, guests?: Array<Guest>, 
/**
 * For those who may manage it, oldest first.
 */
suggestions?: Array<Suggestion>, 
/**
 * Where its processes listen on loopback, for those who may type in it.
 */
ports?: Array<number>, 
/**
 * Why it needs the caller, until they focus it or type in it.
 */
attention: Attention | null, 
/**
 * A command is in the foreground.
 */
busy: boolean, command: string | null, cwd: string | null, 
/**
 * Present while a program has set one.
 */
program_title?: string | null, 
/**
 * How many times the bell has rung.
 */
bells: number, last_command: FinishedCommand | null, 
/**
 * Present while a program reports it.
 */
progress?: Progress | null, };

export type Attention = { kind: AttentionKind, 
/**
 * One short line. Empty from a paused terminal.
 */
text: string, };

export type AttentionKind = "message" | "password" | "finished" | "failed" | "permission" | "mention" | "bell";

export type Audience = "everyone" | "restricted";

export type Body = { "kind": "user", text: string, sender_id: UserId, 
/**
 * The titles of the terminals whose text went along.
 */
terminals: Array<string>, image_ids: Array<ImageId>, } | { "kind": "agent" } & Reply | { "kind": "thought" } & Reply | { "kind": "plan", steps: Array<Step>, } | { "kind": "tool" } & ToolCall | { "kind": "permission" } & Permission | { "kind": "question" } & Question | { "kind": "changes", diffs: Array<FileDiff>, } | { "kind": "shell" } & ShellRun | { "kind": "terminal", terminal_id: TerminalId, title: string, } | { "kind": "error", text: string, can_retry: boolean, 
/**
 * The row that Retry sends again. With none, it sends what is waiting.
 */
failed_row_id: RowId | null, 
/**
 * Offered if the agent needs a sign-in.
 */
sign_in: Array<SignInMethod>, } | { "kind": "notice", text: string, } | { "kind": "unknown" };

export type BootId = string;

export type Change = { "change": "put", row: Row, } | { "change": "remove", row_id: RowId, } | { "change": "output", row_id: RowId, stream: Stream, text: string, } | { "change": "text", row_id: RowId, text: string, html_kept: number, html: string, } | { "change": "unknown" };

export type Channel = { id: ChannelId, name: string, audience: Audience, 
/**
 * The active people who can see it.
 */
member_ids: Array<UserId>, can_manage: boolean, 
/**
 * The number of its newest message, and of the newest that the caller has read.
 */
last_number: number, read_number: number, 
/**
 * It can be read, and takes no new message or terminal.
 */
archived: boolean, 
/**
 * It is open to everyone, and the caller has put it aside.
 */
has_left: boolean, 
/**
 * Goes up when a message is edited or deleted.
 */
revision: number, 
/**
 * For those who may manage it.
 */
disabled_member_ids: Array<UserId>, };

export type ChannelId = string;

export type ChannelMessage = { channel_id: ChannelId, 
/**
 * Counts a channel's messages from 1, without gaps.
 */
number: number, author_id: UserId, 
/**
 * Alshival wrote it, in answer to the author.
 */
from_agent: boolean, text: string, 
/**
 * The text as it is shown, with no markup of the author's own.
 */
html: string, 
/**
 * Seconds since the Unix epoch.
 */
sent_at: number, 
/**
 * The channel's revision at which it was last edited or deleted. A deleted one has no text.
 */
revision?: number, };

export type ChatId = string;

export type ChatInfo = { id: ChatId, 
/**
 * The agent's, or else from the first message or command.
 */
title: string | null, 
/**
 * Seconds since the Unix epoch.
 */
updated_at: number, phase: Phase, 
/**
 * `None` for the machine's workspace.
 */
cwd: string | null, 
/**
 * `None` for the server's own.
 */
machine_id: MachineId | null, 
/**
 * `None` for the first that is installed there.
 */
agent: string | null, };

export type ChatList = { 
/**
 * Most recently used first.
 */
chats: Array<ChatInfo>, 
/**
 * What to do, if the server can find no agent.
 */
agent_problem: string | null, };

export type Choice = { id: string, name: string, allows: boolean, 
/**
 * The agent will remember it, and not ask again.
 */
is_lasting: boolean, };

export type ClientMessage = { "type": "hello", after?: number | null, client_id?: string | null, theme: Theme, watch_only: boolean, 
/**
 * The client takes backfill frames and `scrollback` messages.
 */
backfill: boolean, 
/**
 * The client answers WebSocket pings at once, and wants late input dropped.
 */
drop_late_input: boolean, look: Look, 
/**
 * The client takes `copy_offer` and `open_offer` messages.
 */
copy_offers: boolean, 
/**
 * The client takes frames whose bytes are deflated.
 */
compress: boolean, cols: number, rows: number, } | { "type": "ack", frames: number, } | { "type": "resize" } & GridSize | { "type": "theme", theme: Theme, look: Look, } | { "type": "lead" } | { "type": "keep_seat" } | { "type": "clear" } | { "type": "suggest", text: string, } | { "type": "reset" } | { "type": "watch_only", on: boolean, } | { "type": "reaction", emoji: string | null, gif_token: string | null, } | { "type": "voice_join" } | { "type": "voice_leave" } | { "type": "voice_mute", muted: boolean, } | { "type": "voice_signal", to: number, signal: VoiceSignal, } | { "type": "ping" } | { "type": "unknown" };

export type Context = { 
/**
 * Most recently used first.
 */
snapshots: Array<Attachment>, };

export type CopyOffer = { number: number, 
/**
 * Of the whole text. `None` if that is over [`crate::limits::COPY_BYTES`], and was dropped.
 */
bytes: number | null, 
/**
 * Its start, which is all of a short one.
 */
preview: string, };

export type Cursor = "bar" | "block" | "underline";

export type DeviceId = string;

export type EndedTerminals = { ended: number, };

export type ErrorCode = "bad_input" | "not_signed_in" | "not_allowed" | "wrong_origin" | "not_found" | "wrong_method" | "wrong_state" | "too_large" | "too_late" | "over_limit" | "cooldown" | "not_in_voice" | "outside_failure" | "not_configured" | "unreachable" | "internal";

export type Field = { name: string, label: string, description: string | null, kind: FieldKind, is_required: boolean, choices: Array<Alternative>, 
/**
 * What it starts with.
 */
values: Array<string>, };

export type FieldKind = "secret" | "number" | "integer" | "switch" | "one_of" | "some_of" | "text";

export type FileChange = "created" | "deleted" | "replaced" | "edited";

export type FileDiff = { 
/**
 * Relative, if the file is in the chat's folder.
 */
path: string, change: FileChange, 
/**
 * Each line starts with `+`, `-` or a space. A lone `@` stands where lines are left out.
 * There are no line numbers, since most agents give only pieces of the file.
 */
patch: string, added: number, removed: number, 
/**
 * The counts hold, but the patch stops short.
 */
is_cut: boolean, };

export type FileInfo = { 
/**
 * Absolute, or in a folder's entries only the name.
 */
path: string, kind: FileKind, size: number, 
/**
 * Since the Unix epoch.
 */
modified_ms: number, };

export type FileKind = "folder" | "file" | "other";

export type FileView = { file: FileInfo, 
/**
 * Of a folder.
 */
entries: Array<FileInfo>, 
/**
 * Of a file that is text.
 */
text: string | null, 
/**
 * Of Markdown, with all of its own HTML escaped.
 */
html: string | null, 
/**
 * There is more than this.
 */
is_cut: boolean, };

export type FinishedCommand = { 
/**
 * Counts this terminal's commands from 1.
 */
number: number, command: string | null, exit_code: number | null, duration_ms: number, };

export type FoundFiles = { files: Array<FileInfo | null>, };

export type Gif = { title: string, url: string, 
/**
 * A small animated form.
 */
preview_url: string, still_url: string | null, };

export type GifPage = { gifs: Array<OfferedGif>, next_cursor: string | null, };

export type GitIdentity = { name: string | null, email: string | null, };

export type GridSize = { cols: number, rows: number, };

export type Guest = { id: GuestId, 
/**
 * Seconds since the Unix epoch.
 */
expires_at: number, 
/**
 * How many pages are watching by it.
 */
viewers: number, };

export type GuestId = string;

export type GuestLink = { id: GuestId, link: string, expires_at: number, };

export type ImageId = string;

export type InputSent = { 
/**
 * Of the output just before the input.
 */
sequence: number, };

export type Inspection = { 
/**
 * What ending the terminal would end, beside its shell: one for each job.
 */
programs: Array<Program>, 
/**
 * Seconds since the Unix epoch, on the server's clock.
 */
inspected_at: number, 
/**
 * The process group that gets the keys.
 */
foreground_id: number | null, busy: boolean, full_screen: boolean, 
/**
 * A command takes keys one by one, as pagers and remote shells do, and may redraw.
 */
is_interactive: boolean, asks_secret: boolean, 
/**
 * A person has typed part of a line.
 */
has_unfinished_line: boolean, 
/**
 * Input is waiting for a program to read it.
 */
has_unread_input: boolean, };

export type Launch = { state: LaunchState, terminal_id: TerminalId | null, 
/**
 * Why it failed.
 */
message: string | null, };

export type LaunchId = string;

export type LaunchState = "pending" | "claimed" | "started" | "failed" | "expired";

export type LinkId = string;

export type Look = { scheme: Scheme, cursor: Cursor, };

export type MachineId = string;

export type MachineInfo = { id: MachineId, name: string, online: boolean, };

export type MachineInvitation = { 
/**
 * The id that the machine will have.
 */
machine_id: MachineId, token: string, 
/**
 * A shell command that holds the token.
 */
command: string, };

export type MachineList = { machines: Array<MachineInfo>, };

export type MarkedCommand = { 
/**
 * `None` if the shell did not give the whole line.
 */
command: string | null, 
/**
 * As a person would have read it, without its last line end.
 */
output: string, 
/**
 * The start of the output is no longer kept.
 */
is_cut: boolean, exit_code: number | null, 
/**
 * `None` until it has ended.
 */
duration_ms: number | null, 
/**
 * Agents were paused for some of it, or are now.
 */
is_withheld: boolean, };

export type MatchCount = { count: number, };

export type MessagePage = { 
/**
 * Oldest first.
 */
messages: Array<ChannelMessage>, };

export type NewToken = { 
/**
 * Shown once: only its digest is kept.
 */
token: string, id: TokenId, name: string, channel_id: ChannelId | null, 
/**
 * Seconds since the Unix epoch.
 */
expires_at: number, };

export type Notice = { subject: Subject, kind: AttentionKind, 
/**
 * One short line. Empty from a paused terminal.
 */
text: string, };

export type NtfyAddress = { address: string | null, };

export type OfferedGif = { 
/**
 * What a client sends to react with it.
 */
token: string, title: string, url: string, 
/**
 * A small animated form.
 */
preview_url: string, still_url: string | null, };

export type Offers = { options: Array<AgentOption>, commands: Array<SlashCommand>, };

export type OpenTerminal = { 
/**
 * Any text, new for each launch. Repeating it reports that launch and runs nothing.
 */
request_id: string, 
/**
 * Run by the shell; the terminal ends with it. Leave it out for an interactive shell.
 */
command: string | null, title: string | null, 
/**
 * A folder in the workspace.
 */
cwd: string | null, 
/**
 * True whenever the person will type a secret. You will see its status and nothing else.
 */
credential: boolean | null, 
/**
 * The id of a listed terminal's machine, to open it there and not on the server.
 */
machine_id: string | null, };

export type PageEvent = { "type": "build", build: string, } | { "type": "terminals" } & TerminalList | { "type": "team" } & Team | { "type": "chats", chats: Array<ChatInfo>, } | { "type": "terminal", terminal: TerminalInfo, } | { "type": "terminal_removed", terminal_id: TerminalId, } | { "type": "last_used", terminal_id: TerminalId | null, } | { "type": "user", user: User, } | { "type": "channel", channel: Channel, } | { "type": "channel_changed", channel_id: ChannelId, name: string, can_manage: boolean, last_number: number, read_number: number, 
/**
 * It can be read, and takes no new message or terminal.
 */
archived: boolean, 
/**
 * It is open to everyone, and the caller has put it aside.
 */
has_left: boolean, 
/**
 * Goes up when a message is edited or deleted.
 */
revision: number, 
/**
 * For those who may manage it.
 */
disabled_member_ids: Array<UserId>, } | { "type": "member", channel_id: ChannelId, user_id: UserId, is_member: boolean, } | { "type": "channel_removed", channel_id: ChannelId, } | { "type": "devices", devices: Array<SignedInDevice>, } | { "type": "link", link_id: LinkId, is_live: boolean, } | { "type": "chat_listed", chat: ChatInfo, } | { "type": "chat_removed", chat_id: ChatId, } | { "type": "terminal_counts", counts: { [key in UserId]: number }, } | { "type": "machines", machines: Array<MachineInfo>, } | { "type": "notices", notices: Array<Notice>, } | { "type": "reach" } & Reach | { "type": "appearance" } & Appearance | { "type": "message" } & ChannelMessage | { "type": "launches", launch_ids: Array<LaunchId>, } | { "type": "chat" } & Update | { "type": "pong" } | { "type": "error" } & ApiError | { "type": "unknown" };

export type PageRequest = { "type": "follow_chats", chat_ids: Array<ChatId>, } | { "type": "looking", subjects: Array<Subject>, 
/**
 * The person has just done something, so they have seen these and those last named.
 */
seen: boolean, 
/**
 * When it was sent, in milliseconds on any steady clock.
 */
at: number | null, } | { "type": "ping" } | { "type": "unknown" };

export type Participant = { user_id: UserId, name: string, 
/**
 * On all of their connections.
 */
watch_only: boolean, 
/**
 * They came by a guest's link, and `user_id` names nobody.
 */
guest?: boolean, };

export type Paths = { paths: Array<string>, };

export type Permission = { title: string, input: string, diffs: Array<FileDiff>, options: Array<Choice>, status: RequestStatus, 
/**
 * The id of the option that was chosen.
 */
answer: string | null, };

export type Phase = "idle" | "waiting" | "starting" | "asking" | "working";

export type PostedImage = { image_id: ImageId, };

export type Preview = { 
/**
 * It works once.
 */
url: string, };

export type Program = { name: string, foreground: boolean, suspended: boolean, };

export type Progress = { 
/**
 * `None` if it cannot tell.
 */
percent: number | null, };

export type PushKey = { key: string, };

export type PushTest = { 
/**
 * How many services took it.
 */
sent: number, 
/**
 * One for each that did not.
 */
problems: Array<string>, };

export type Question = { text: string, 
/**
 * A web page to visit, in place of fields.
 */
url: string | null, fields: Array<Field>, status: RequestStatus, 
/**
 * The values of each field, in their order. One that is answered without any was declined.
 */
answers: Array<Array<string>> | null, };

export type Reach = { 
/**
 * What links start with.
 */
origin: string, 
/**
 * False if that names the server's own machine alone.
 */
is_shared: boolean, 
/**
 * Why `--expose` is not working just now.
 */
problem: string | null, 
/**
 * Restarts this very server. Flags may follow it.
 */
restart_command: string, 
/**
 * With `--expose lan`.
 */
trust: Trust | null, };

export type ReachableTerminals = { terminals: Array<TerminalInfo>, };

export type Read = { output: string, 
/**
 * Where the next read or wait carries on.
 */
sequence: number, 
/**
 * Some output in the range was paused, or has left the log.
 */
gap: boolean, 
/**
 * There was more text than fits.
 */
truncated: boolean, status: Status, exit_code: number | null, agent_mode: AgentMode, };

export type ReadTerminal = { terminal_id: TerminalId, 
/**
 * A sequence from an earlier result; 0 is the oldest output. Leave it out for the latest.
 */
after: number | null, 
/**
 * The most text to return: 16 KiB unless given, and 256 KiB at most.
 */
max_bytes: number | null, };

export type Relay = { urls: Array<string>, username: string, credential: string, };

export type Reply = { text: string, 
/**
 * The text's Markdown, with no markup of the agent's own.
 */
html: string, };

export type RequestStatus = "open" | "answered" | "lapsed";

export type Role = "admin" | "member";

export type Row = { id: RowId, 
/**
 * Rows are in this order. A queued message gets a later one when its turn comes.
 */
position: number, 
/**
 * Seconds since the Unix epoch.
 */
at: number, 
/**
 * For what goes to the agent: a message, or a command that has ended.
 */
delivery: AnswerStatus | null, 
/**
 * In a channel, the number of the message that the row follows.
 */
after_message: number | null, } & ({ "kind": "user", text: string, sender_id: UserId, 
/**
 * The titles of the terminals whose text went along.
 */
terminals: Array<string>, image_ids: Array<ImageId>, } | { "kind": "agent" } & Reply | { "kind": "thought" } & Reply | { "kind": "plan", steps: Array<Step>, } | { "kind": "tool" } & ToolCall | { "kind": "permission" } & Permission | { "kind": "question" } & Question | { "kind": "changes", diffs: Array<FileDiff>, } | { "kind": "shell" } & ShellRun | { "kind": "terminal", terminal_id: TerminalId, title: string, } | { "kind": "error", text: string, can_retry: boolean, 
/**
 * The row that Retry sends again. With none, it sends what is waiting.
 */
failed_row_id: RowId | null, 
/**
 * Offered if the agent needs a sign-in.
 */
sign_in: Array<SignInMethod>, } | { "kind": "notice", text: string, } | { "kind": "unknown" });

export type RowId = string;

export type Scheme = "standard" | "catppuccin" | "gruvbox" | "solarized";

export type Scope = "personal" | "team";

export type ScreenRead = { lines: Array<string>, cursor: Cursor, alternate: boolean, sequence: number, status: Status, exit_code: number | null, agent_mode: AgentMode, };

export type SendInput = { terminal_id: TerminalId, 
/**
 * Typed as it is. It does not press Enter.
 */
text: string | null, 
/**
 * Pressed after the text: Enter, Tab, Escape, Backspace, Delete, Insert, Space, Up, Down,
 * Left, Right, Home, End, PageUp, PageDown, F1 to F12 or one character, each with any of
 * Ctrl+, Alt+ and Shift+ before it.
 */
keys: Array<string> | null, };

export type ServerMessage = { "type": "ready", leader: boolean, cols: number, rows: number, } | { "type": "layout" } & GridSize | { "type": "leader", leader: boolean, } | { "type": "scrollback", complete: boolean, } | { "type": "exit", exit_code: number | null, } | { "type": "copy_offer" } & CopyOffer | { "type": "open_offer", target: string, } | { "type": "suggested" } | { "type": "presence", participants: Array<Participant>, } | { "type": "typing", name: string, } | { "type": "reaction", name: string, } & ({ "emoji": string } | { "gif": Gif }) | { "type": "voice_joined", id: number, relay: Relay | null, } | { "type": "voice_refused" } | { "type": "voice_room", devices: Array<VoiceDevice>, } | { "type": "voice_signal", from: number, signal: VoiceSignal, } | { "type": "pong" } | { "type": "error" } & ApiError | { "type": "unknown" };

export type Sharing = { may_type: boolean, 
/**
 * Others get what had scrolled off the screen before it was shared.
 */
includes_scrollback: boolean, };

export type ShellRun = { command: string, stdout: string, stderr: string, 
/**
 * All that each stream has carried, kept or not.
 */
stdout_bytes: number, stderr_bytes: number, truncated: boolean, status: ShellStatus, exit_code: number | null, 
/**
 * Its result was taken out of the queue, and the agent never hears of it.
 */
is_withdrawn: boolean, };

export type ShellStatus = "running" | "completed" | "cancelled" | "interrupted";

export type SignInLink = { user_id: UserId, link: string, 
/**
 * Among the team's `link_ids` for as long as the link works.
 */
link_id: LinkId, 
/**
 * The link as a QR code.
 */
qr_svg: string, 
/**
 * How many seconds it had to live when it was made.
 */
lifetime_s: number, };

export type SignInMethod = { id: string, name: string, 
/**
 * What a paused terminal will run. Without it, the agent does the work itself.
 */
command: string | null, };

export type SignedIn = { user: User, 
/**
 * False behind a proxy, which does the signing in and out.
 */
has_account: boolean, appearance: Appearance, 
/**
 * Whether each person's shells run under a Unix account of their own.
 */
runs_as_person: boolean, 
/**
 * Whether the server has a key for GIF search.
 */
has_gifs: boolean, 
/**
 * Which build of the page this is.
 */
build: string, };

export type SignedInDevice = { id: DeviceId, 
/**
 * What its person calls it, or else such as `Firefox on Android`.
 */
name: string, 
/**
 * Seconds since the Unix epoch.
 */
last_seen_at: number, is_current: boolean, };

export type SigningIn = { terminal: TerminalInfo | null, };

export type SlashCommand = { name: string, description: string, };

export type Status = "running" | "exited" | "starting";

export type Step = { text: string, status: StepStatus, };

export type StepStatus = "in_progress" | "completed" | "pending";

export type Stream = "stdout" | "stderr";

export type Subject = { "terminal": TerminalId } | { "chat": ChatId } | { "channel": ChannelId };

export type Suggestion = { id: SuggestionId, 
/**
 * `None` for a guest.
 */
name: string | null, 
/**
 * As it was sent, with any control characters.
 */
text: string, };

export type SuggestionId = string;

export type Team = { users: Array<User>, channels: Array<Channel>, 
/**
 * The caller's own.
 */
devices: Array<SignedInDevice>, 
/**
 * The sign-in links that still work: the caller's own, and for an administrator everyone's.
 */
link_ids: Array<LinkId>, };

export type TerminalCounts = { counts: { [key in UserId]: number }, };

export type TerminalId = string;

export type TerminalInfo = { id: TerminalId, title: string, scope: Scope, status: Status, exit_code: number | null, cols: number, rows: number, agent_mode: AgentMode, 
/**
 * A tool is at work in it, or just was.
 */
agent_active: boolean, channel_id: ChannelId | null, creator_id: UserId, 
/**
 * Whether the caller may rename it, end it and pause agents in it.
 */
can_manage: boolean, 
/**
 * The people connected to a Team Terminal.
 */
participant_ids: Array<UserId>, 
/**
 * Absent for a terminal on the server's own machine.
 */
machine?: MachineInfo | null, 
/**
 * Its shell was lost with its host, and nobody has typed in the fresh one yet.
 */
revived?: boolean, 
/**
 * A program seems to be waiting for a password.
 */
asks_secret?: boolean, 
/**
 * Present while it is a private terminal that its creator has shared.
 */
sharing?: Sharing | null, 
/**
 * The caller may watch it, and no more.
 */
view_only?: boolean, guests?: Array<Guest>, 
/**
 * For those who may manage it, oldest first.
 */
suggestions?: Array<Suggestion>, 
/**
 * Where its processes listen on loopback, for those who may type in it.
 */
ports?: Array<number>, 
/**
 * Why it needs the caller, until they focus it or type in it.
 */
attention: Attention | null, 
/**
 * A command is in the foreground.
 */
busy: boolean, command: string | null, cwd: string | null, 
/**
 * Present while a program has set one.
 */
program_title?: string | null, 
/**
 * How many times the bell has rung.
 */
bells: number, last_command: FinishedCommand | null, 
/**
 * Present while a program reports it.
 */
progress?: Progress | null, };

export type TerminalList = { 
/**
 * Oldest first.
 */
terminals: Array<TerminalInfo>, 
/**
 * The one that the caller last created, focused or typed in, on any device.
 */
last_used_id: TerminalId | null, 
/**
 * New at each server start.
 */
boot_id: BootId, 
/**
 * The start that followed the last stop which ended shells. One that keeps them leaves it.
 */
shells_since: BootId, 
/**
 * Whose list it is. Another of a browser's tabs may have signed in as someone else.
 */
user_id: UserId, };

export type TerminalText = { text: string, };

export type Theme = "light" | "dark";

export type Ticket = { ticket: string, };

export type Timeline = { 
/**
 * Oldest first.
 */
rows: Array<Row>, 
/**
 * `None` until its agent has started.
 */
offers: Offers | null, usage: Usage | null, phase: Phase, sender_id: UserId | null, 
/**
 * Why it is taking long, such as a model that is being tried again.
 */
delay: string | null, };

export type TokenId = string;

export type TokenInfo = { id: TokenId, name: string, channel_id: ChannelId | null, 
/**
 * Seconds since the Unix epoch.
 */
expires_at: number, };

export type Tokens = { tokens: Array<TokenInfo>, };

export type ToolCall = { title: string, status: ToolStatus, input: string, output: string, diffs: Array<FileDiff>, 
/**
 * It runs a command, whose output comes as it is printed.
 */
is_command: boolean, exit_code: number | null, };

export type ToolStatus = "running" | "completed" | "failed" | "stopped";

export type Trust = { 
/**
 * To the steps. It is plain HTTP, so it must never carry a sign-in.
 */
link: string, qr_svg: string, 
/**
 * SHA-256 of the authority's certificate, as phones show it.
 */
fingerprint: string, };

export type Update = { chat_id: ChatId, 
/**
 * The changes start from an empty chat.
 */
is_whole: boolean, changes: Array<Change>, 
/**
 * Without this, `offers` is left out, and stays as it was.
 */
are_offers_new: boolean, offers: Offers | null, usage: Usage | null, phase: Phase, sender_id: UserId | null, 
/**
 * Why it is taking long, such as a model that is being tried again.
 */
delay: string | null, };

export type Uploaded = { 
/**
 * Where the file is, as an absolute path.
 */
path: string, };

export type Usage = { used: number, size: number, };

export type User = { id: UserId, name: string, role: Role, disabled: boolean, 
/**
 * Invited, and not yet signed in.
 */
invited: boolean, };

export type UserId = string;

export type VoiceDevice = { id: number, name: string, muted: boolean, };

export type VoiceSignal = { "offer": string } | { "answer": string } | { "candidate": string } | "restart";

export type WaitReason = "command_finished" | "matched" | "exited" | "secret_prompt" | "paused" | "timeout";

export type WaitTerminal = { terminal_id: TerminalId, 
/**
 * The sequence that send_terminal_input, or an earlier read or wait, returned.
 */
after: number, 
/**
 * A regular expression to look for in the text. ^ and $ match at each line.
 */
pattern: string | null, 
/**
 * 30 seconds unless given. Most clients give up on a call after 60 seconds, so ask for 50 at
 * most, and wait again while the result is `timeout` with `busy`. Alshival's own waits are
 * cut to 50 seconds, and others to 10 minutes.
 */
timeout_ms: number | null, };

export type Waited = { reason: WaitReason, 
/**
 * A command is in the foreground. One that ended during a pause gave no mark, but shows here.
 */
busy: boolean, exit_code: number | null, output: string, 
/**
 * Where the next read or wait carries on.
 */
sequence: number, 
/**
 * Some output in the range was paused, or has left the log.
 */
gap: boolean, 
/**
 * There was more text than fits.
 */
truncated: boolean, };
