//! Random commands, held against a model that knows only what each command answered.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::Project;

const FEATURES: [&str; 2] = ["notes", "other"];
/// What each packet writes; the last has no `_Writes:_`.
const FOLDERS: [&str; 5] = ["src/", "src/ui/", "docs/", "lib/", ""];
const CAP: usize = 2;

#[derive(Clone, Copy, Debug)]
enum Action {
    Claim { is_parent: bool },
    Fail(usize),
    Publish,
    Block,
    Release,
    Reject,
    Reopen,
    Tick,
}

fn steps() -> impl Strategy<Value = Vec<(usize, usize, Action)>> {
    let action = prop_oneof![
        6 => any::<bool>().prop_map(|is_parent| Action::Claim { is_parent }),
        7 => (0..3_usize).prop_map(Action::Fail),
        2 => Just(Action::Publish),
        2 => Just(Action::Reject),
        2 => Just(Action::Release),
        3 => prop_oneof![Just(Action::Block), Just(Action::Reopen), Just(Action::Tick)],
    ];
    prop::collection::vec((0..FEATURES.len(), 0..FOLDERS.len(), action), 60)
}

#[derive(Default)]
struct Packet {
    /// Whether the parent holds it, if anyone does.
    owner: Option<bool>,
    failures: [usize; 3],
    rejections: usize,
    is_stopped: bool,
    is_done: bool,
    was_reopened: bool,
}

fn project() -> Project {
    let project = Project::bare();
    let task = |(n, folder): (usize, &&str)| match *folder {
        "" => format!("- [ ] {n}. (P) Alone\n"),
        _ => format!("- [ ] {n}. (P) Part\n  - _Writes: `{folder}**`_\n"),
    };
    project.configure(&format!("limits: {{workers: {CAP}}}"));
    for feature in FEATURES {
        project.write(&format!(".kiro/specs/{feature}/tasks.md"), (1..).zip(&FOLDERS).map(task).collect::<String>());
        project.write(&format!(".kiro/specs/{feature}/requirements.md"), "Do it.\n").ok(&format!("freeze {feature}"));
    }
    project
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(5), failure_persistence: None, max_shrink_iters: 100, ..Config::default() })]

    #[test]
    fn claims_never_overlap_and_no_fix_gets_past_the_breaker(steps in steps()) {
        let project = project();
        let mut packets = BTreeMap::<(usize, usize), Packet>::new();
        for (feature, index, action) in steps {
            let overlaps = |other: usize| FOLDERS[index].starts_with(FOLDERS[other]) || FOLDERS[other].starts_with(FOLDERS[index]);
            let is_free = !packets.iter().any(|((_, other), packet)| packet.owner.is_some() && overlaps(*other));
            let has_room = packets.values().filter(|packet| packet.owner == Some(false)).count() < CAP;
            let packet = packets.entry((feature, index)).or_default();
            let is_open = !packet.is_stopped && !packet.is_done;
            let expect = |verb: &str, flags: &str, is_allowed: bool| {
                project.run(&format!("work {verb} {} {} {flags}", FEATURES[feature], index + 1)).exits(i32::from(!is_allowed));
                is_allowed
            };
            match action {
                Action::Claim { is_parent } => {
                    let worker = if is_parent { "--worker parent" } else { "--worker w" };
                    if expect("claim", worker, is_open && is_free && (is_parent || has_room)) {
                        packet.owner = Some(is_parent);
                    }
                }
                Action::Fail(key) => {
                    if is_open {
                        packet.failures[key] += 1;
                        packet.is_stopped = packet.failures[key] == 2 || packet.failures.iter().sum::<usize>() == 4;
                    }
                    expect("fail", &format!("--failure k{key} --tried x"), is_open && !packet.is_stopped);
                }
                Action::Publish => {
                    if expect("publish", "--status done", !packet.is_stopped && (packet.owner.is_some() || packet.is_done)) {
                        (packet.owner, packet.is_done) = (None, true);
                    }
                }
                Action::Block => {
                    if expect("publish", "--status blocked", packet.owner.is_some()) {
                        (packet.owner, packet.is_stopped) = (None, true);
                    }
                }
                Action::Release => {
                    expect("release", "", true);
                    packet.owner = None;
                }
                Action::Reject => {
                    let has_history = packet.was_reopened || packet.rejections + packet.failures.iter().sum::<usize>() > 0;
                    let is_worked_on = has_history || packet.is_done || packet.owner.is_some();
                    if packet.is_done || is_worked_on && !packet.is_stopped {
                        (packet.rejections, packet.is_done) = (packet.rejections + 1, false);
                        packet.is_stopped |= packet.rejections >= 2;
                    }
                    expect("review", "--verdict rejected", is_worked_on && !packet.is_stopped);
                }
                Action::Reopen => {
                    if expect("reopen", "--class MISSING_CONTEXT --reason x", packet.is_stopped) {
                        *packet = Packet { is_done: packet.is_done, was_reopened: true, ..Packet::default() };
                    }
                }
                Action::Tick => {
                    let file = format!(".kiro/specs/{}/tasks.md", FEATURES[feature]);
                    project.write(&file, project.read(&file).replace(&format!("[ ] {}.", index + 1), &format!("[x] {}.", index + 1)));
                    (packet.owner, packet.is_done) = (None, true);
                }
            }
        }
        let status = project.ok("status --json").json();
        for ((feature, index), packet) in packets {
            let row = &status["features"][feature]["board"][index];
            prop_assert_eq!((row["owner"].is_string(), row["state"] == "DONE"), (packet.owner.is_some(), packet.is_done));
        }
    }
}
