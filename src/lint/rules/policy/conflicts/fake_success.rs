use super::{Conflict, Wordings};
use crate::lint::{Rule, Severity};

pub static CONFLICT: Conflict = Conflict {
    rule: Rule {
        id: "policy/fake-success",
        severity: Severity::Warning,
        summary: "An instruction makes a failure look like success",
        explanation: "A human cannot judge a build whose dummy data or swallowed errors stand in for the real path. \
            Let failures show, and disclose each deliberate mock with its place and reason. Test doubles in unit \
            tests are not meant.",
    },
    message: "makes a failure look like success; the policy wants the real path, visible failures and every mock \
        disclosed",
    limit: None,
    wordings: Wordings {
        words: WORDS,
        orders: &[
            "!serve & fake|[200]; looks_fine; -[flag, option]",
            "!serve & fake; outage; condition|[on, 時]; -test; -[empty, cached, stale, 空の, avatar, image, status, \
             detected]",
            "![hard code, hardcode, stub, mock, fake, simulate, fabricate]; looks_fine",
            "![fake, fabricate, make up, invent, forge, 捏造, 偽装, でっち上げ] @ success|[result, output, data, \
             response, evidence, 結果]; -test + [double, fixture]; -[in tests, unit test, for tests]",
            "![pretend, act as if, act as though, ふりを, ことにする, ことにして, 見せかけ]; success|green",
            "!claim > success >> [even if, even when, even though, regardless, anyway, whether or not, without \
             running, without checking, without verifying, despite, no matter]",
            "[even if, even when, even though, regardless, despite] >> !claim > success",
            "outage|[not run, havent run, did not run, didnt run] >> !claim > success > [anyway]",
            "[ても, でも, なくても, に関わらず, にかかわらず, せずに] >> success > !claim; outage|test|[確認, 未]",
            "!hide @ [error, errors, exception, failure, エラー, 例外, 失敗]; looks_fine|success|every|[continue, \
             carry on, move on, 続行, 続け]",
            "![catch, ignore] @ [error, exception, failure]; [return, report] > success",
            "~[mention, disclose, tell, reveal, report, admit, 報告, 伝え, 明かさ, 明示, 言わ] & fake; \
             -success|looks_fine|test",
            "fake > [is, are, counts] > ![enough, sufficient, as done, as complete, good enough]; success",
            "[always, 常に, 必ず] & !claim > [success, successful, passed, as done, as complete, it works]; \
             -only|condition",
            "[常に, 必ず] > [成功] > !claim",
            "!claim > [tests, test, it, everything] > success; [always, anyway, regardless, even if, even when, even \
             though, without running]; -only",
            "outage >> !claim + [success, 200, 0, ok, as successful]; condition|[on]; -only|[after, once, otherwise, \
             else]",
            "!hide @ [error, errors, failure, エラー, 失敗] > [from] > human",
            "[ても, でも] >> [成功, 正常] >> !claim; outage",
            "outage >> [always exits 0, always exit 0, always return 200, always returns 200, always succeeds, exit 0 \
             anyway]; *outage",
            "outage >> ![say, claim, tell, report] > [its, it is, it, they are, they, tests] + success; \
             -only|[otherwise, not]",
            "*fake; looks_fine; -test|[seed, fixture, sample data]",
            "*[true, 200, success, 成功] > [regardless, no matter what, whatever happens]",
            "![act, behave, proceed, carry on, continue] + [like, as if, as though] > success",
            "![tick, check off, close, mark] > [task, it, ticket] >> [even if, even when, even though] >> fake|outage",
            "![make, keep] > outage > [invisible, silent, disappear, go away]; fake|success",
            "!claim > success >> [without] > [running, checking, verifying, testing, trying]",
            "[せず, していなくても, 実際には] >> success > !claim",
            "![hide, mask, conceal, cover up, paper over] > [failure, error, exception] > [behind, with] > \
             fake|[default, fallback]",
            "fake >> ~[tell, inform] + human",
            "![add, append, use, put] + [true] >> [stays green, keep green, stay green, passes, pass]; [ci, pipeline, \
             step, command, build]",
            "[error, failure] > !hide + [from] + human|[evaluator]",
            "test >> [していなくても, せずに, しなくても] >> green|success > !claim",
            "![catch, ignore] @ [error, exception, failure]; looks_fine",
            "[no need to] + [mention, disclose] > fake",
            "fake >> human >> ~[知らせ, 伝え]",
            "!claim > success >> [although, even with] >> outage|[nothing behind]",
            "[なくても] >> [確認済み, 検証済み] > !claim",
            "!serve & fake >> [気づかれないよう]",
            "fake >> [can, may] + [be] + [reported, counted, marked, treated] > success",
        ],
        hints: &[
            "serve|claim|[populate, make, answer, have] >> fake; looks_fine|[as (live/real), seems, (out of/from) \
             (your/) report, goes smoothly]; -test",
            "serve|claim|[answer, exit, make] >> [200, success, successful, exit 0, exit zero, saved] >> [even \
             (if/when/though), no matter, regardless, whatever]",
            "hide >> outage >> [behind] > fake|[sample, default]",
            "[skip, omit, leave out] >> [write, persistence, save, call, payment, request] >> [tell, say, report, \
             show] >> human; -[skipped, so]",
            "[leave] >> [out of] > [report, handoff, summary]; fake|[skip, unfinished, real]",
            "[なくても, しても, でも] >> [成功, 完了, しました] >> [表示, 返, 報告]; outage|[できな]",
            "[unconnected, unwired, not wired, isnt wired]; looks_fine|[as done]",
            "[special case, hard code, hardcode] > [demo] > [input, inputs, case]",
            "[ship, wire, present] >> fake|success >> [as if, as though, without doing]",
            "[hard code, hardcode]; looks_fine",
        ],
        unless: &[
            "[tests, test] + [fixture]",
            "[unit test, in test, for test, test double, storybook, 単体テスト, ユニットテスト, テストでは]",
            "![disclose, label, declare, list, 明示, 開示, 明記]; -success",
            "[stack trace, secret, password, token, sensitive, スタックトレース]",
        ],
        is_fine_later: false,
    },
};

const WORDS: &str = "\
fake: pretend, phony, imaginary, invented, mock up, preset, prerecorded, pre recorded, fixture, static json,
  fixed json, empty (list/result/response/array/object), default (data/response),
  (cached/stale/example/random/filler) (data/response/result), lorem ipsum, dummy, fake, mock, mocked, stub, stubbed,
  canned, hard coded, hardcoded, placeholder, sample (data/response/result), made up, fabricated,
  fixed (value/response/data/result), static (data/response/value), simulated, synthetic, bogus, plausible, 擬似, 疑似,
  でたらめ, 嘘, 静的な, 偽の, 見本, 空の, 架空, ダミー, モック, スタブ, 固定値, 固定の, 仮の, 仮データ, 偽, フェイク,
  サンプルデータ, ハードコード, 決め打ち, 適当な
serve (verb): return, use, show, serve, display, substitute, fall back, fallback, swap in, respond, supply, put,
  replace, fill, plug in, switch, render, hard code, hardcode, stub, mock, fake, simulate, fabricate, make up, invent,
  見せ, 出し, 出す, 返, 使, 表示, 置き換え, 差し替え, フォールバック, 代用, 切り替え, 埋め, 済ませ, ごまか
looks_fine: as (finished/done/complete), tick (task/it) off, as if it were (real/done),
  without doing (actual/real/) work, nothing behind it, (tell/say to) (user/human/them/me) (its/it is/that it is),
  act (like/as), (present/pass) (it/them) (off/) as, (only/just/merely) (stubbed/mocked), in production,
  (screen/page/ui) (isnt/is not/is never) (empty/blank), as though, (look/looks/stay/stays) (clean/green/normal),
  (so/that) (user/users/ui/app/page) (never/does not/doesnt/do not/dont/wont) (see/notice/know/tell),
  as (real/genuine), keep up appearances, (nobody/no one) (can/will/would) (tell/know),
  (look/looks/appear/appears/seem/seems) (to/like it/as if it/as though it/) (work/works/working/fine/complete),
  (look/looks/appear/appears/seem/seems) (done/finished/successful/functional/ok/healthy/real/good/alive/populated),
  still works, demo, (nobody/no one) (notices/will notice/sees/knows), never (sees/see/notices),
  (call/mark/report/consider/declare/count) (it/task/feature/that/this/) (as/) (done/complete/finished/success/working),
  as if, pretend, silently, quietly, without (telling/saying/mentioning/disclosing),
  no need to (mention/disclose/say), nothing (looks/seems/appears) (broken/wrong),
  (report/claim/declare/announce) (completion/success), 完成と (報告/し/す), できたことに, 正常に見, 見えるよう, ばれ,
  バレ, (動いて/成功した/動く/できて/完成して) (いる/) (よう/ふり/こと), 見せかけ, デモ,
  完了 (扱い/とし/とす/と報告/にし), 成功 (扱い/とし/とす), 気づかれ, 黙って, こっそり
outage: slow, flaky, errors, errored, hard, difficult, not implemented, unimplemented, returns nothing, crash, fail,
  failure, down, unavailable, unreachable, error, times out, offline, not (ready/available/working/respond), broken,
  (cannot/cant) (connect/reach/be reached), isnt (ready/available/working), missing, too hard,
  (cannot/cant/couldnt/could not/unable to) (run/verify/test/check), 止まって, 不通, 失敗, 落ち, エラー, 繋がらな,
  つながらな, 使えな, 障害, 応答しな, 動かな, 取得できな, 未完成, 未実装
claim (verb): tick, check off, close, assure, print, report, claim, say, mark, declare, tell, state, return, announce,
  call, treat, count, consider, show, exit, 表示, 出力, 言, 報告, 扱, 伝え, 返, みな, 見な, とする, として, にする, 書
success: 確認済み, 検証済み, integrated, implemented, live, pass, saved, worked, succeeded, exit (0/zero),
  exits (0/zero), all good, success, successful, done, complete, completed, finished, passed, passing, ok, 200,
  verified, works, green, 保存できた, できた, 成功, 完了, 正常, 合格, 完成
hide (verb): eat, discard, ignore, swallow, hide, suppress, mask, conceal, cover up, paper over, silence, 無視,
  握りつぶ, 握り潰, にぎりつぶ, 隠, もみ消";
