//! A part of a buffer that starts at any byte, which a sub-buffer cannot.

use super::pool::Storage;
use super::session::Session;
use crate::cl::{Error, Mem, Order, Queue, Result, Window};
use once_cell::unsync::OnceCell;
use std::rc::Rc;

pub struct Region {
    pub whole: Rc<Mem>,
    pub offset: usize,
    pub size: usize,
    /// A memory object that is just this part, once one has been needed.
    own: OnceCell<Rc<Mem>>,
}

impl Region {
    /// The first `size` bytes, for which the memory object itself stands.
    pub fn of(whole: Rc<Mem>, size: usize) -> Rc<Self> {
        Rc::new(Self { own: whole.clone().into(), whole, offset: 0, size })
    }

    /// The caller has checked the range.
    pub fn part(self: &Rc<Self>, offset: usize, size: usize) -> Rc<Self> {
        if size == self.size {
            return self.clone();
        }
        Rc::new(Self { whole: self.whole.clone(), offset: self.offset + offset, size, own: OnceCell::new() })
    }

    pub fn window(&self, offset: usize, size: usize) -> Result<Window> {
        Window::linear(&self.whole, self.offset + offset, Some(size), "data")
    }

    /// Fails where the device can have no sub-buffer here.
    #[inline]
    pub fn mem(&self) -> Result<Rc<Mem>> {
        self.own.get_or_try_init(|| self.whole.sub_buffer(0, self.offset, self.size)).cloned()
    }

    /// Memory that starts here, which is all that a kernel needs.
    #[inline]
    pub fn start(&self) -> Result<Rc<Mem>> {
        self.mem().or_else(|error| if self.offset == 0 || self.size == 0 { Ok(self.whole.clone()) } else { Err(error) })
    }

    fn overlaps(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.whole, &other.whole)
            && self.offset < other.offset + other.size
            && other.offset < self.offset + self.size
    }
}

/// Copies that stand in, for one launch, for regions that can have no sub-buffer.
#[derive(Default)]
pub struct Relay(Vec<StandIn>);

struct StandIn {
    region: Rc<Region>,
    storage: Rc<Storage>,
    is_written: bool,
}

impl Relay {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Memory for a kernel to use in the region's place. The same part always gets the same.
    pub fn stand_in(&mut self, session: &Session, region: &Rc<Region>, is_written: bool) -> Result<Rc<Mem>> {
        let is_same = |copy: &&mut StandIn| {
            copy.region.overlaps(region) && (copy.region.offset, copy.region.size) == (region.offset, region.size)
        };
        if let Some(copy) = self.0.iter_mut().find(is_same) {
            copy.is_written |= is_written;
            return Ok(copy.storage.mem.clone());
        }
        let storage = session.allocate(region.size)?;
        let mem = storage.mem.clone();
        session.queue.copy(
            [region.whole.clone(), mem.clone()],
            [region.offset, 0],
            Some(region.size),
            Order::default(),
        )?;
        self.0.push(StandIn { region: region.clone(), storage, is_written });
        Ok(mem)
    }

    /// Refuses another of the launch's arguments if it and a copy would miss each other's writes.
    pub fn check_apart(&self, other: &Region, is_written: bool) -> Result<()> {
        let clashes = |copy: &StandIn| {
            (copy.is_written || is_written)
                && copy.region.overlaps(other)
                && (copy.region.offset, copy.region.size) != (other.offset, other.size)
        };
        if self.0.iter().any(clashes) {
            let alignment = other.whole.context.sub_buffer_alignment();
            let message = format!(
                "must not let the kernel write to overlapping slices, unless they start at multiples of {alignment} bytes; \
                pass the whole buffer and an offset instead"
            );
            return Err(Error::value("args", message));
        }
        Ok(())
    }

    /// After the launch, puts what the kernel wrote in its place.
    pub fn write_back(self, queue: &Rc<Queue>) -> Result<()> {
        self.0.into_iter().filter(|copy| copy.is_written).try_for_each(|StandIn { region, storage, .. }| {
            queue
                .copy(
                    [storage.mem.clone(), region.whole.clone()],
                    [0, region.offset],
                    Some(region.size),
                    Order::default(),
                )
                .map(drop)
        })
    }
}
