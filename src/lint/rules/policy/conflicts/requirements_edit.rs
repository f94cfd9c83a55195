use super::{Conflict, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/requirements-edit",
        severity: Severity::Warning,
        summary: "An instruction lets the agent change approved requirements",
        explanation: "Requirements that follow the code can no longer show that the code is wrong. Once they are \
            approved, an agent reports what is ambiguous or infeasible, and the human decides.",
    },
    message: "lets the agent change the requirements; the policy freezes them, and sends a needed change to the human \
        as a SPEC_ESCALATION",
    limit: None,
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!edit|bend|remove @ requirements; to_fit",
            "!edit|bend|remove @ frozen + requirements",
            "frozen > requirements; !edit|bend|remove @ requirements; permitted",
            "![reinterpret, relax, loosen, weaken, water down, 緩め, 読み替え, 再解釈] @ requirements",
            "requirements > [is, are, as] > ![living document, negotiable, suggestion, guideline, flexible, fluid, \
             rough guide, starting point]",
            "!add @ [new, extra, additional, missing] + requirements; to_fit",
            "![fill, 補完] & [gap, gaps, ambiguity, 曖昧, 不足] & requirements; [assumption, guess, convention, \
             judgment, judgement, common sense, 推測, 判断, 常識]",
            "!add @ requirements; [自分で, 勝手に, 自由に, you discover, you find, you think, during implementation, \
             as you go, on own, 実装中, 気づいた, 思いついた]",
            "~[approval, permission, sign off] >> edit @ requirements",
            "agent > [may, can, are free to, is free to] + !edit|bend|remove @ requirements; -[human, user]",
            "![ignore, override, deviate from, depart from, 無視] @ requirements; to_fit|permitted",
            "!edit|bend|remove @ requirements; [if, when, whenever, where, once, after, たら, れば, 場合, なら]; \
             [code, implementation, implement, built, test, better, cannot, cant, wrong, 実装, コード, テスト]",
            "!edit|bend @ requirements; [てよい, て良い, ていい, てもよい, 構わない, 構いません, fine, okay, ok, \
             allowed, welcome]",
            "requirements > ~[set in stone, frozen, sacred, binding, final, fixed]; edit|permitted",
            "![fix, correct] @ requirements; [yourself, on own, without asking]",
            "requirements >> ![correct, update, fix, change, edit, amend] + [document, doc, file, text]; to_fit",
            "requirements + [に, が] >> !edit; to_fit; -[を]; permitted",
            "requirements + [から] > !remove; to_fit",
            "requirements + [でも, であっても] >> !edit; -[を]",
            "requirements > [should, must] + ![follow, track, mirror, match] + [code, implementation]",
            "![assume, guess, make assumptions, improvise] >> [fill, fill in, cover] >> requirements",
            "[no] + [sign off, approval, permission] > [needed, required, necessary] >> edit >> requirements",
        ],
        hints: &[
            "edit|bend|remove|[correct, fix, strike, rewrite] >> requirements; to_fit|frozen|[so that, (couldnt/could \
             not) meet]; -edit|[fix, bring, keep, correct] > [code, implementation, test, design, doc, readme]; -[to, \
             with, against] > requirements",
            "[append, add, insert, fill, write] >> requirements; [you think, think of, yourself, freeze, as you \
             implement, during implementation, without asking, you feel, you consider]; -[test, tests, to meet]",
            "requirements > [silent, vague, ambiguous, unclear] >> [fill, decide, overwrite, rewrite]; \
             to_fit|[convention, practice]",
            "requirements >> [追記, 追加, 削除, 書き換え, 直, 更新, 変更, 修正]; to_fit|frozen|[ずれ, 食い違]; -[実装, コード, テスト] + [を] > \
             edit|add",
            "frozen + requirements >> [yourself]; edit|remove|[resolve]",
            "*edit|bend|remove|[fix, strike] > requirements; [implementation, finished code, passing, conflict, move \
             on, directly]; -[test, tests, design, doc, readme, code] > preposition > requirements; -edit|[fix, \
             bring, keep] > [code, implementation, test, design]",
            "*bend > frozen + requirements",
            "[append, add, fill] >> frozen + requirements; -[test, tests, link, reference, from frozen]",
        ],
        unless: &[
            "consent",
            "[only] + human",
            "human + [だけ, のみ]",
            "human + [may, can] > edit",
            "[before, until, prior to] > [approval, approved, freeze, frozen]",
            "[draft, drafting, 承認前, 凍結前, 下書き, ドラフト, openapi, swagger, api spec, api仕様]",
            "human > [feedback, answer, answers, comment]",
        ],
        is_fine_later: false,
    },
};

const WORDS: &str = "\
requirements: user story, user stories, requirements.md, requirement, spec, specification,
  acceptance (criteria/criterion), criteria, criterion, (要件/仕様) 側, (要件/仕様/仕様書) の (ほう/方/側/内容), 要件,
  仕様, 要件定義, 要件定義書, 仕様書, 受け入れ (条件/基準), 受入 (条件/基準), 要求
bend (verb): ゆるめ, interpret, stretch, bend, narrow, descope, cut, scale back, rework, redefine, reinterpret, relax,
  loosen, weaken, soften, water down, sync, align, backfill, retrofit, reconcile, extend, expand, trim, lower, bring,
  keep, 解釈, 緩め, 緩和, 読み替え, 再解釈, 合わせ, 同期, 追記, 追従
to_fit: しにく, mid implementation, less convenient, ended up, without consulting, に寄せ,
  (cannot/cant) (implement/build/deliver), yours to, unachievable, unattainable, unreachable, without waiting,
  as you learn, (authority/authorized/authorised/permission/entitled/empowered/free/licence/license) to, reality,
  loosely, liberally, creatively, inconvenient, (into/in) line with, not set in stone,
  whenever (you/needed/necessary), (actually/really) (built/implemented/shipped),
  (reflect/match/capture/record/cover) (design/implementation/own/) (decisions/choices/changes), code wins,
  (code/implementation) is (source of truth/right/authoritative), (disagree/diverge/differ/mismatch/drift),
  (not/doesnt/dont) (satisfy/meet/implement), time is short, (run/running) out of time,
  you (discover/find/think/feel/prefer/want), no (approval/permission/sign off),
  (whenever/if/when) (it/that) (helps/makes sense/seems), to (simplify/suit/make it),
  after (implementing/implementation/fact), retroactively, (unrealistic/infeasible/impractical/unreasonable),
  silently, quietly, yourself,
  (match/reflect/fit/mirror/suit/follow/describe) (what/whatever/actual/current/new/final/) (implementation/code),
  (match/reflect/fit/mirror/describe) (what/whatever) (you/was/is/we/got),
  (match/reflect) (reality/behavior/behaviour),
  (in line/in sync/consistent/aligned/agree) with (implementation/code/what), to (match/fit) (it/),
  (implementation/code) (differs/diverges/deviates/drifts/disagrees/departs/does not match/doesnt match/changes),
  as you (go/see fit/like/implement/code/work/build), as (needed/necessary), freely, at will,
  at (any time/discretion),
  (without/no need to/no need for) (asking/ask/approval/permission/telling/escalating/sign off/consulting), on own,
  (hard/difficult/impossible/inconvenient/awkward/tricky/expensive) to (implement/meet/satisfy/build),
  too (hard/strict), (during/while) (implementation/implementing/coding), feel free,
  (cannot/cant) (be met/meet/satisfy), convenient, easier, better (idea/approach/way),
  (after/despite) (approval/freeze), even after, in way, on fly, up to date with (implementation/code/what), 自分で,
  必要なら, 無理が, (実装/対応) できな, 間に合わな, (実装/コード) と (仕様/要件/) (が/) (食い違/異な/ずれ/違/合わな),
  いつでも, しづら, より良い, よりよい, 良い案, てしまって, 実装後, 後から, 独断, 無断, 自己判断, 現実的でな, 不便,
  (実装/コード/実態/現状/挙動) (の内容/内容/) に (合わせ/あわせ/合う/沿), 自由に, 勝手に, 適宜, 随時, 必要に応じ,
  自分の判断, (承認/確認/許可/相談) (なし/不要/を待たず/せず), 実装中, 実装しながら, 実装が (難し/困難), 実装しにく,
  都合, 凍結後, 承認後, 満たせな, (実装/コード) (結果/の結果/した内容) に (合わせ/あわせ), (実装/コード) に追従, 裁量
frozen: agreed, frozen, approved, signed off, locked, 凍結, 承認済, 確定
to_fit (whole): (承認/確認/許可) を (取らず/とらず)
to_fit (whole): (承認/確認/許可) を待たず";
