//! The life of a packet: offered, claimed, failed, published, reviewed and reopened.

mod breaker;
mod claim;
mod packet;
mod publish;

pub use breaker::{Reopening, Verdict, fail, reopen, review};
pub use claim::{Request, claim, release};
pub use packet::next;
pub use publish::{Publication, Status, publish};
