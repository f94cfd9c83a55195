//! Everything that the hook refuses. Each names the rule and the allowed next step, for an agent to read.

use std::fmt::{self, Display};

use crate::files::RelPath;
use crate::flow::state::shell_word;
use crate::policy::Effort;

pub type Verdict = Result<(), Denial>;

pub enum Denial {
    Frozen { feature: String },
    FlowState,
    OutsideWrites { file: RelPath, packet: String, writes: String },
    Stopped { feature: String, packet: String },
    Reviewer,
    ParentsCommand { command: &'static str },
    Cap { workers: usize },
    GatePassed { feature: String },
    NotGranted { effort: Effort },
}

impl Display for Denial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Frozen { feature } => write!(
                f,
                "the requirements of {feature} are frozen. Report a SPEC_ESCALATION. Only on the human's word does \
                 the parent run `cf-gen freeze {} --open --reason TEXT`.",
                shell_word(feature)
            ),
            Self::FlowState => f.write_str(
                "this file holds the flow's state, which only cf-gen's commands change. `cf-gen status` shows the \
                 next step.",
            ),
            Self::OutsideWrites { file, packet, writes } => write!(
                f,
                "{file} is outside the writes of packet {packet} ({writes}). If the packet needs it, return a \
                 REPACKAGE_REQUEST; otherwise note it with `cf-gen defer TEXT`."
            ),
            Self::Stopped { feature, packet } => write!(
                f,
                "the breaker has stopped packet {packet}. Make no more fixes and report a DEBUG_ESCALATION; the \
                 parent answers with `cf-gen work reopen {} {packet} --class CLASS --reason TEXT`.",
                shell_word(feature)
            ),
            Self::Reviewer => f.write_str("the reviewer does not edit files. Put the finding in your verdict."),
            Self::ParentsCommand { command } => {
                write!(f, "only the parent runs `cf-gen {command}`. Say in your report why it is needed.")
            }
            Self::Cap { workers } => write!(
                f,
                "the cap on workers is reached, with {workers} at work. Wait for one, or free a dead one's packet \
                 with `cf-gen work release F ID`. To go past the cap, first claim for the new worker: \
                 `cf-gen work claim F ID --worker NAME --reason TEXT`."
            ),
            Self::GatePassed { feature } => write!(
                f,
                "the gate of {feature} has passed, so the pool has stopped. Hand the build to the human, and record \
                 their verdict with `cf-gen feedback {}`.",
                shell_word(feature)
            ),
            Self::NotGranted { effort } => write!(
                f,
                "no packet was granted {effort} effort for this agent. Dispatch at high or less, or state the \
                 conditions for a stopped packet with `cf-gen work reopen F ID --class CLASS --reason TEXT \
                 --tier TIER-{effort} --evidence KEY=TEXT`."
            ),
        }
    }
}
