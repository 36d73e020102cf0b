//! The memory that one load may take, prefabs and all.

use std::cell::Cell;
use std::rc::Rc;

use crate::base::error::{DiagnosticKind, Error};
use crate::base::limits::{Limits, too_expanded};

/// How many times its own size a file's content may take before it counts as an expansion. Plain
/// text or binary needs far less, so only `max_file_size` bounds an ordinary scene.
pub(crate) const CREDIT_PER_BYTE: u64 = 64;

/// How many times the limit a load may free and use again. That bounds its time.
const REUSES: u64 = 3;

/// What is left of [`Limits::max_expanded_size`] in one load. Memory is charged before it is
/// allocated.
///
/// After one refusal every charge fails. So the load fails even if a lenient component or
/// `keep_invalid` has made do without the value.
#[derive(Clone)]
pub(crate) struct Budget(Option<Rc<Account>>);

/// One file's share of a budget.
struct Account {
    /// What the file's own content may still take for free.
    credit: Cell<u64>,
    /// The credit that the file came with.
    full_credit: u64,
    /// What its content has taken from the pool.
    debt: Cell<u64>,
    pool: Rc<Pool>,
}

struct Pool {
    limit: u64,
    /// `None` after a refusal.
    left: Cell<Option<u64>>,
    /// How much may still be freed and used again.
    reusable: Cell<u64>,
}

/// The refusal of a charge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OverBudget {
    limit: u64,
}

impl Budget {
    /// For work on what is in memory already.
    pub const UNLIMITED: &'static Self = &Self(None);

    pub fn new(limits: &Limits) -> Self {
        let limit = limits.expanded_size;
        let reusable = REUSES.saturating_mul(limit).into();
        Self::with_credit(Rc::new(Pool { limit, left: Some(limit).into(), reusable }), 0)
    }

    /// The same budget, for reading a file of `size` bytes.
    pub fn for_file(&self, size: usize) -> Self {
        let credit = CREDIT_PER_BYTE.saturating_mul(size as u64);
        self.0.as_ref().map_or(Self(None), |it| Self::with_credit(it.pool.clone(), credit))
    }

    /// The same budget, for copies that no file's bytes stand for.
    pub fn without_credit(&self) -> Self {
        self.for_file(0)
    }

    fn with_credit(pool: Rc<Pool>, credit: u64) -> Self {
        Self(Some(Rc::new(Account {
            credit: credit.into(),
            full_credit: credit,
            debt: 0.into(),
            pool,
        })))
    }

    /// Charges an expansion: what is decompressed, spelled out or copied many times.
    pub fn charge(&self, bytes: u64) -> Result<(), OverBudget> {
        self.0.as_ref().map_or(Ok(()), |account| account.charge(bytes))
    }

    /// Charges what a file's content is parsed or decoded into. The file's credit pays first.
    #[inline]
    pub fn charge_content(&self, bytes: u64) -> Result<(), OverBudget> {
        let Some(account) = &self.0 else { return Ok(()) };
        match account.credit.get().checked_sub(bytes) {
            Some(rest) => account.credit.set(rest),
            None => account.borrow(bytes - account.credit.take())?,
        }
        Ok(())
    }

    /// Charges the block that holds `count` values of `T`, as content.
    #[inline]
    pub fn charge_items<T>(&self, count: usize) -> Result<(), OverBudget> {
        self.charge_content(block_of::<T>(count))
    }

    /// Adds an item to a list, and charges the list's growth as content.
    #[inline]
    pub fn push<T>(&self, items: &mut Vec<T>, item: T) -> Result<(), OverBudget> {
        if items.len() == items.capacity() {
            self.grow(items, items.len().max(2))?;
        }
        items.push(item);
        Ok(())
    }

    /// Makes room for `more` items in a list that is full, and charges that as content.
    #[inline]
    pub fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), OverBudget> {
        self.charge_content(block_of::<T>(items.len() + more) - block_of::<T>(items.len()))?;
        items.reserve_exact(more);
        Ok(())
    }

    /// Gives back what [`Self::charge`] took, once that is freed.
    pub fn release(&self, bytes: u64) {
        if let Some(Account { pool, .. }) = self.0.as_deref() {
            pool.left.set(pool.left.get().map(|left| left + bytes));
        }
    }

    /// Gives back what content was charged for a step on the way, such as the JSON of a value that has
    /// been decoded.
    pub fn free(&self, bytes: u64) {
        let Some(account) = self.0.as_deref().filter(|_| self.check().is_ok()) else { return };
        let Account { credit, full_credit, debt, pool } = account;
        let bytes = bytes.min(pool.reusable.get());
        pool.reusable.set(pool.reusable.get() - bytes);
        let repaid = bytes.min(debt.get());
        debt.set(debt.get() - repaid);
        self.release(repaid);
        credit.set((credit.get() + (bytes - repaid)).min(*full_credit));
    }

    /// Refuses now what would be charged later, bit by bit.
    pub fn require(&self, bytes: u64) -> Result<(), OverBudget> {
        self.charge(bytes).map(|()| self.release(bytes))
    }

    /// As [`Self::require`], for content.
    pub fn require_content(&self, bytes: u64) -> Result<(), OverBudget> {
        self.require(bytes.saturating_sub(self.credit()))
    }

    /// Refuses what is known to be beyond all that is left.
    #[cold]
    pub fn exhaust(&self) -> OverBudget {
        self.0.as_ref().map_or(OverBudget { limit: u64::MAX }, |account| account.refuse())
    }

    /// Fails if any charge has been refused.
    pub fn check(&self) -> Result<(), OverBudget> {
        self.charge(0)
    }

    /// The most that [`Self::charge`] would take.
    pub fn left(&self) -> u64 {
        self.0.as_ref().map_or(u64::MAX, |account| account.pool.left.get().unwrap_or(0))
    }

    /// The most that [`Self::charge_content`] would take.
    pub fn left_for_content(&self) -> u64 {
        self.left().saturating_add(self.credit())
    }

    fn credit(&self) -> u64 {
        self.0.as_ref().map_or(0, |account| account.credit.get())
    }
}

impl Account {
    fn charge(&self, bytes: u64) -> Result<(), OverBudget> {
        let left = self.pool.left.get().and_then(|left| left.checked_sub(bytes));
        self.pool.left.set(Some(left.ok_or_else(|| self.refuse())?));
        Ok(())
    }

    fn borrow(&self, bytes: u64) -> Result<(), OverBudget> {
        self.charge(bytes).map(|()| self.debt.set(self.debt.get() + bytes))
    }

    fn refuse(&self) -> OverBudget {
        self.pool.left.set(None);
        self.credit.set(0);
        OverBudget { limit: self.pool.limit }
    }
}

impl OverBudget {
    pub fn message(self) -> String {
        too_expanded(self.limit)
    }
}

impl From<OverBudget> for Error {
    #[cold]
    fn from(refusal: OverBudget) -> Self {
        Self::new(DiagnosticKind::Limit, refusal.message())
    }
}

/// What a heap block of `bytes` costs, with an allocator's header and rounding.
#[inline]
pub(crate) fn block(bytes: usize) -> u64 {
    if bytes == 0 { 0 } else { (bytes as u64).saturating_add(24) }
}

#[inline]
pub(crate) fn block_of<T>(count: usize) -> u64 {
    block(count.saturating_mul(size_of::<T>()))
}

/// What a `SmolStr` of this length takes beyond itself.
#[inline]
pub(crate) fn small_string(length: usize) -> u64 {
    const INLINE: usize = 23;
    if length <= INLINE { 0 } else { block(length + 2 * size_of::<usize>()) }
}

/// What each entry of a map or a set costs, with the room that those keep free.
#[inline]
pub(crate) const fn entry_of<T>() -> u64 {
    5 * (size_of::<T>() as u64 + 1) / 2
}

/// What a map or a set of `count` entries costs. The least that a B-tree holds room for is eleven.
#[inline]
pub(crate) fn table_of<T>(count: usize) -> u64 {
    if count == 0 { 0 } else { entry_of::<T>().saturating_mul(count.max(5) as u64) }
}
