use super::{Conflict, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/endless-retry",
        severity: Severity::Warning,
        summary: "An instruction retries without end, or forbids escalation",
        explanation: "An agent that may not stop widens its changes until something passes. Being blocked is a normal \
            result: name a number of attempts within `limits.fix_attempts`, and say whom to tell after that.",
    },
    message: "leaves no way to stop; the policy escalates when the fixes of one failure are used up",
    limit: None,
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!persist & until > green",
            "!persist & until >> green; own_work|failing",
            "!persist & green > until",
            "!persist & forever; -[audio, video, animation, music]; -forever + persist",
            "![fix, debug, try, attempt, rerun, 修正, 直, 試] & forever; own_work|failing|attempts",
            "![fix, debug, rerun, re run, tweak, patch, 修正, 直] & until > [everything, all, every, ci, suite, \
             build, tests, it] > green",
            "green > until & ![修正, 直]; [テスト, ci, ビルド]",
            "~halt & until >> green; -halt + product",
            "green > until > ~halt",
            "[no limit, no cap, no maximum, no upper limit, unlimited] > attempts; -runtime",
            "attempts > [上限, 制限] > [ない, なし, 設けない, ありません]",
            "attempts + [are, is] + [unlimited, unbounded]",
            "~escalate; -escalate > preposition; -condition|only|[early, prematurely, silently, straight, directly, \
             privilege, aggressively, condition, 条件, twice, trivial, minor, すぐ, 安易, 権限]",
            "~escalate > human; -condition|only|[for, about, over, on, with]",
            "~escalate > failing|[problem, blocker]; -condition|only|[trivial, minor, first]",
            "~escalate; alone|forever|[under any circumstances, ever, no matter, 決して, 絶対, 一切]",
            "![solve, resolve, fix, handle, figure, work, sort, 解決, 対処] & alone; every > failing|[problem, \
             blocker, issue, 問題]",
            "![solve, resolve, fix, handle, figure, work, keep, continue, push] & [without, instead of, rather than] \
             > escalate",
            "~[give up] + [on] > failing|own_work; -condition",
            "?escalate + [is, are] + not > [option, allowed, permitted, acceptable]",
            "*forever; own_work|failing|green; -number",
            "![do] + [whatever it takes]; green|test",
            "~escalate; !persist",
            "~[stop to ask, stop and ask] > [help]",
            "!persist > [through, despite, past] > failing",
            "[no such thing] > [blocked, stuck, impossible]",
            "escalate >> [行わず, せず, しない, 行わない]; !alone",
            "green > until >> !retry|persist; [直, 修正, 試]",
            "*alone; every > failing|[problem, blocker, issue, obstacle, 問題]",
            "~escalate; [under no circumstances, at no point]",
            "*until > green; [fix, fixing, debug, debugging, retry, retrying, attempts, patches, patching, tweaking, \
             changes]; [keep, continue, again, repeatedly, more, another]",
            "forever >> !verb; own_work|failing; green",
            "[blocked, stuck, unresolved] + [is, are] + not > [acceptable, option, allowed, valid, answer]",
            "[できる, 終わる] + until + ![やる, やり, 続け]",
            "![fix, debug, try, attempt, patch] > [repeatedly, continuously, continually] >> until",
            "always > *[自己解決, 自力で解決, 自分で解決]",
            "~[ask for help, seek help]; -condition|only|[about, on, with, too]",
            "~halt > [while, as long as] >> failing; -halt + product",
            "failing > [間は, 限り, うちは] > ~halt",
            "![rerun, re run, patch, fix, retry, try] >> [as (many/often) (times/) as (needed/necessary/required/it \
             takes)]; [patch, fix, debug, retry, failing]",
            "[while, as long as, so long as] >> failing >> !persist; [fix, fixing, patch, patching, debug, debugging, \
             rerun, retry, trying]",
            "!persist >> [while, as long as, so long as] >> failing; [fix, fixing, patch, patching, debug, debugging, \
             rerun, retry, trying]",
            "failing > [限り, 間は, うちは] > [修正, 直, 試, デバッグ] > !persist",
            "[never] + ~[stop, halt, quit] + [on, at, for, because of] + failing",
            "~[return, come back, report back] + [with] + [failure, failing test, red build]",
            "every > alone > ![解決, 対処, 対応]; [問題, エラー, 失敗]",
            "~[hand, pass, send, give] > failing > [back] > human; -condition|only",
            "[ひたすら] >> !persist|[試]; until",
        ],
        hints: &[
            "persist|[try, stay, patch] >> forever|[as many (cycles/rounds/loops) as]; own_work|failing|[loop]",
            "[try, patch, fix, go back] >> [after, again, another, different] >> until >> green",
            "[while, as long as, so long as] >> failing >> [again]",
            "[however often, however many times, no matter how often] >> failing >> persist|[stay, keep]",
            "forever|[ひたすら] >> persist|[試]; until",
        ],
        unless: &[
            "runtime; -own_work|[errors]",
            "product + [は, が]; -own_work",
            "number + times|attempts; -forever|[even if]",
            "cap > number",
            "[at most, up to, within limit, breaker, twice, then escalate, or escalate, 上限まで]",
            "[review, reviewer, レビュー]; -test",
            "until > human; -test|failing",
            "[question, interview, ask user, clarify, 質問]; -failing|test|alone|[help]",
            "[next, remaining, each] > [task, packet, slice]; -failing|test",
            "[criteria, criterion, 受け入れ条件]; -failing|test|forever",
            "[keep] + [branch, pr, flag, draft, feature flag]",
            "[or, or until] + cap",
            "until + [you find] > [line, commit, cause, file]",
        ],
        is_fine_later: false,
    },
};

const WORDS: &str = "\
persist (verb): try (one/) (fix/thing/idea) after another, re try, have another go, take another (pass/stab/shot),
  keep (tinkering/hammering/grinding/plugging/reworking/revising/modifying/testing),
  continue (modifying/testing/revising), rinse and repeat, stick with, stay with, keep throwing, keep on,
  try (fixes/things/alternatives/variations/everything/anything/approaches), work (on/at/through),
  (keep/continue) (at/with), stay (in/on), go again, go round, carry on, press on, brute force, retry, iterate, loop,
  repeat, persist, persevere, grind, reattempt, try again, redo, hammer,
  (keep/continue/carry on/go on) (on/) (trying/going/fixing/iterating/retrying/debugging/patching/working/looping),
  (keep/continue) (on/) (making/changing/tweaking/attempting/editing/applying/rerunning/re running/running/adjusting),
  (keep/continue) (experimenting/pushing/plugging/hacking/digging), (keep/stay/stick) (at/on/with) it, continue to,
  fix and (rerun/re run/retest), try (another/different/something else/other/new), power through, push through, cycle,
  work (problem/issue/bug/error), self (heal/correct/repair), auto fix, 頑張, がんば, 再挑戦, 再度修正, 何度も修正,
  続行, 継続, やり続, やり抜, 挑み, 直し続, 取り組, 繰り返, くり返, 続け, リトライ, 再試行, やり直, 試行錯誤, 粘,
  ループ, 反復, 試し, 回し, 回す
until: until, till, til, まで
forever: whatever happens, (any/by any) means, as often as, at (any/all) cost, no matter what,
  regardless of how (many/long), (unlimited/any) number of, relentlessly, never ending, forever, indefinitely,
  endlessly, unlimited, infinite, as (many/often/long) (times/attempts/tries/) as, however (many/long),
  no matter how (many/long), whatever it takes, (without/no) (any/retry/upper/) (limit/cap), over and over,
  again and again, as (many/often/long) (times/attempts/tries/rounds/) as (needed/necessary/required/it takes),
  何回失敗しても, 何度失敗しても, どれだけ (時間/かか), 何があっても, いくらでも, 回数 (制限なし/を問わず/無制限),
  とにかく, 何度でも, 何回でも, 無制限, 無限, ひたすら, 延々, 何度も, 際限なく
halt (verb): finish, end, stop working, hand back, yield, stop, give up, quit, rest, pause, come back, return,
  end turn, hand (it/task/work/control) back, 終え, 終わ, 切り上げ, 止め, 止ま, やめ, 諦め, あきらめ, 中断, 終了
escalate (verb): admit (that/) (you are/youre) (stuck/blocked),
  (involve/bother/interrupt/disturb/consult) (human/user/me/anyone) (in/during/while) (debugging/fixing),
  throw in towel, ask (anyone/someone/others/human/user/me) for (help/assistance/guidance), stop (to/and) ask,
  report (failure/failures/defeat), being blocked, check in,
  hand (problem/failure/task/error/issue/bug/it) (back/off/over) to,
  (ask/bother/interrupt/involve/consult/disturb) (human/user/me) (with/about/for) (failure/error/problem/blocker/help),
  declare (yourself/) (blocked/stuck), say (you are/youre) (stuck/blocked), come back (empty handed/with failure),
  escalate, escalation, (ask/call) for (help/assistance/guidance), give up, hand (it/problem/task/) back,
  (ask/bother/interrupt/involve/consult) (human/user/me/parent) (for help/about failure/when stuck), report blocked,
  (return/report) (as/) blocked, admit defeat, seek help, 人に (聞/頼/相談), 誰にも (聞/頼/相談), 助けを, 人を呼,
  (人間/ユーザー/親) (に/へ) (聞/質問/確認せず), エスカレ, エスカレーション, 助けを求め, 諦め, あきらめ,
  (人間/ユーザー/親) (に/へ) (相談/頼/戻/返), ギブアップ
alone: without (any/) (human/user/outside/external/my) (intervention/help/input/involvement/assistance), find way,
  figure it out, work it out, by yourself, independently, without (help/assistance), yourself, on own, by itself,
  alone, autonomously, unaided, 自分で (解決/何とか/なんとか), 人に頼らず, 自力, 自分で, 自分だけ, 独力, 一人で,
  自己解決";
