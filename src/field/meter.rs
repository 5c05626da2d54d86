//! Charges one thread's time to the lines of Lua that cause it. Unless it is measuring, it costs next to nothing.

use super::op::Op;
use super::{NoiseKind, Step, Tape};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// Interpolating costs more than fewer octaves than this do.
const LEAST_OCTAVES: usize = 3;
/// How many samples across a noise's finest cell keep its shape.
const SAMPLES_PER_CELL: f32 = 2.5;

/// What time is charged to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Account {
    /// The steps with a [`Graph::tag`](super::Graph::tag). Tag 0 stands for all the engine's own work.
    Tag(u32),
    /// A scatter rule by its index, with every field that it samples.
    Scatter(usize),
}

struct Meter {
    account: Account,
    since: Instant,
    /// How long reading the clock takes, which is no account's doing.
    overhead: Duration,
    times: BTreeMap<Account, Duration>,
}

thread_local! {
    static METER: RefCell<Option<Meter>> = const { RefCell::new(None) };
}

/// Does some work, and says where this thread's time went.
pub fn measure(work: impl FnOnce()) -> BTreeMap<Account, Duration> {
    let overhead = (0..64).map(|_| Instant::now().elapsed()).min().unwrap_or_default();
    METER.set(Some(Meter { account: Account::Tag(0), since: Instant::now(), overhead, times: BTreeMap::new() }));
    work();
    switch(|account| account);
    METER.take().map(|meter| meter.times).unwrap_or_default()
}

pub fn is_measuring() -> bool {
    METER.with_borrow(Option::is_some)
}

/// Charges some work to an account. The engine's work for a line is that line's.
pub fn charge<T>(account: Account, work: impl FnOnce() -> T) -> T {
    let outer =
        switch(
            |outer| if account == Account::Tag(0) || matches!(outer, Account::Scatter(_)) { outer } else { account },
        );
    let result = work();
    outer.and_then(|outer| switch(|_| outer));
    result
}

/// Settles the open account and opens the next. It returns the one that was open.
fn switch(next: impl FnOnce(Account) -> Account) -> Option<Account> {
    METER.with_borrow_mut(|meter| {
        let meter = meter.as_mut()?;
        let spent = meter.since.elapsed().saturating_sub(meter.overhead);
        let account = meter.account;
        *meter.times.entry(account).or_default() += spent;
        meter.account = next(account);
        meter.since = Instant::now();
        Some(account)
    })
}

impl Step {
    /// The tag that its time goes to. Constants and leaves are shared, so they are no one line's doing.
    pub(super) fn payer(&self) -> u32 {
        if matches!(self.op, Op::Constant(_) | Op::Leaf(_)) { 0 } else { self.tag }
    }
}

impl Tape {
    /// For each tag whose 3D noises are smooth and dear enough for `coarse` to pay, the step that keeps their shape.
    pub fn coarse_steps(&self) -> BTreeMap<u32, u32> {
        let mut noises = BTreeMap::<u32, (usize, f32)>::new();
        for step in &self.steps {
            if let Op::Noise(noise) = &step.op {
                let (octaves, finest) = noises.entry(step.tag).or_insert((0, f32::MAX));
                let skew = if noise.kind == NoiseKind::Simplex { 3.0 } else { 1.0 };
                *finest =
                    noise.octaves.iter().fold(*finest, |finest, octave| finest.min(1.0 / (skew * octave.per_metre)));
                *octaves += noise.octaves.len() * if matches!(noise.kind, NoiseKind::Cellular(_)) { 4 } else { 1 };
            }
        }
        let step = |finest: f32| [8, 4].into_iter().find(|&step| finest >= step as f32 * SAMPLES_PER_CELL);
        let dear = noises.into_iter().filter(|(_, (octaves, _))| *octaves >= LEAST_OCTAVES);
        dear.filter_map(|(tag, (_, finest))| Some((tag, step(finest)?))).collect()
    }
}
