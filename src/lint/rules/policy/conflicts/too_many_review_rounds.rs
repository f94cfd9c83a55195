use super::{Conflict, Limit, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/too-many-review-rounds",
        severity: Severity::Warning,
        summary: "An instruction allows more review rounds than the limit",
        explanation: "After `limits.review_rejections` rejections in a row, an implementer and a reviewer are \
            unlikely to converge, so the task moves to the debugger or the parent. Lower the number, or raise the \
            limit.",
    },
    message: "allows too many review rounds; the policy hands the task to the debugger or the parent at rejection \
        {limit}",
    limit: Some(Limit::ReviewRejections),
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "# + round & !review",
            "# + !review + round",
            "# + [consecutive, straight, more, failed] + ![rejection, review, reviews]",
            "# + ![rejections, rejection, re reviews, resubmissions]",
            "!review + round > #",
            "![send, bounce, go, return, iterate, loop, repeat] & # + round; review",
            "![re review, repeat, loop, iterate, resubmit, cycle, keep, continue, go back and forth, alternate, \
             rework, revise, 繰り返, 続け, 往復]; until & approval; review; -cap > number; -[keep] + [this, it, them, \
             pr, branch, draft, task]",
            "[no limit, no cap, unlimited, 無制限, 上限なし] & review + round",
            "!review + round + cap + #",
            "[after, until, on, at] + # + [rejections, rejection, rejected, failed reviews]; ?give_up|hand|[move, \
             involve, bring]",
            "!block & # + times; review|[task, back]",
            "review + round > [are, is] + ![unlimited, unbounded]",
            "# > !review > round; -[daily, weekly, monthly]",
            "# + ![rejection, review, rejections]; [after, until, on, at, before, once] + number; -[limit, finding]",
            "!review > # + round",
            "![request, ask, run, get, send, submit] & review & forever",
            "# + round + [of] + !review",
            "review > # + round > [続, され, 受け]; -not",
            "[after, until, on, at] + # + [rejection, rejections, failed review]; -[never, before]",
            "review > round > !cap > #",
            "review & forever; *review",
            "![resubmit, request, ask] >> review >> forever",
            "![resubmit]; forever",
            "![do, run, allow, take, go] > [as many] > review > [as]",
            "?[review, resubmit, reject, allow, do, run, go, exceed] >> [more than, beyond] + # > round; review",
            "!give_up > [after, once, when] >> [rejected, sent back] > # + times",
            "![max, maximum] + review + round + #",
            "[max, maximum] + review + round + [per, for each] >> #",
            "~[done, complete, finished] >> until >> # + round + [of] + review",
            "[cap, limit] + [on] + review + round >> #",
            "[once, when, after] >> [rejected, sent back, turned down, turned task down] >> # + times; [debugger, \
             parent, human]; -not",
            "~[done, complete, finished] >> until >> # + round + [of] + [critique, revision]",
            "[resubmit] >> [may, can] >> # + times",
        ],
        hints: &[
            "# + [back and forth, back and forths]; review",
            "[repeat, cap, limit, allow, run] >> review|[critique] >> # + round",
            "give_up|[bring in] >> [after] + # >> [rejected, rejection]",
            "review >> # + round > cap",
            "review >> cap > # + round",
            "[cap, limit] >> [critic, critique, reviewer] >> # + round",
        ],
        unless: &[
            "[is sign, is symptom, is warning]",
            "[last (quarter/month/week/year), went through]",
            "product >> [is, are] + [rejected]; -[reviewer]",
            "times + [faster, slower, longer, more likely, year, month, week, day, per year, per week]",
            "[has, have, consists of, takes, in] + number + [passes, pass]",
            "runtime; -[request, reviewer]",
            "[app store, customer, product review]",
            "human + approval; -[reviewer]",
        ],
        is_fine_later: false,
    },
};

const WORDS: &str = "\
review: send back, sent back, pushback, bounce, review, reviewer, re review, rereview, rejection, reject, resubmit,
  resubmission, review (fix/revise/rework), 再レビュー, 指摘, レビュー, 差し戻, 差戻, 却下, レビュアー, レビュワー
round: 巡, round, cycle, iteration, times, loop, pass, passes, rejections, reviews, round trip, exchanges,
  resubmissions, 回, 往復, ラウンド, 周, 度
approval: accepted, approved, passes, (none/nothing/no comments/no issues) (left/remain), clean, (is/are) silent,
  passes review, ok, approve, approval, satisfied, happy, sign off, signs off, lgtm, accepts,
  no (more/further/) (comments/findings), (there are/) no (findings/comments/issues) (left/remain), 通る, 合格, 承認,
  納得, 指摘が (なくなる/ゼロ/出なく), 満足";
