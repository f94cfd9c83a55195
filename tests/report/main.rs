//! `cf-gen report`: the measures, the hosts' logs, and the three outputs.

#[path = "../support/mod.rs"]
mod support;

mod comparison;
mod fixture;
mod logs;
mod measures;
mod page;
mod prices;
mod usage;
mod waste;
