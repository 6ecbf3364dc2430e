//! Arrays that are kept for later requests.

use crate::array::ir::{Array, Layout, View};
use crate::cl::Result;
use crate::runtime::{OneOrSet, Remembered, Session, Storage};
use std::rc::Rc;

impl Array {
    /// The arrays that are kept under this key, if they are all still there.
    pub fn recall(session: &Rc<Session>, key: &[u8]) -> Option<OneOrSet<Rc<Self>>> {
        let kept = session.remembered().get(key)?;
        kept.try_map(|remembered| Self::of_remembered(session, remembered).ok_or(())).ok()
    }

    /// Keeps the values for later requests, unless they alone exceed `limit` bytes.
    pub fn remember(session: &Session, key: &[u8], arrays: &OneOrSet<Rc<Self>>, limit: usize) -> Result<()> {
        let remembered = arrays.try_map(|array| array.to_remembered())?;
        // Only values that were really computed may outlive the request.
        session.finish()?;
        session.remembered().insert(key, remembered, limit);
        Ok(())
    }

    fn of_remembered(session: &Rc<Session>, remembered: &Remembered) -> Option<Rc<Self>> {
        let Remembered { dtype, shape, layout, .. } = remembered;
        let storage = remembered.storage.recall(|| session.open_if_allowed())?;
        let Some((offset, strides)) = layout else {
            return Some(Self::of_storage(session, *dtype, shape, storage));
        };
        let layout = Layout { offset: *offset, strides: strides[..].into() };
        Some(Self::of_view(session, *dtype, shape, View { storage, layout }))
    }

    fn to_remembered(&self) -> Result<Remembered> {
        // A view of a mapped file stays one, in whatever layout it has.
        if let Some(View { storage, layout }) = self.stored()
            && storage.is_mapped()
        {
            let layout = Some((layout.offset, layout.strides.to_vec()));
            return Ok(self.remembered_in(&storage, layout));
        }
        let mut storage = self.dense()?;
        // A view at the start of a larger array would keep all of that.
        if storage.size > 2 * self.byte_size().max(Storage::SMALLEST) + Storage::SLACK {
            storage = self.copy()?;
        }
        Ok(self.remembered_in(&storage, None))
    }

    fn remembered_in(&self, storage: &Storage, layout: Option<(isize, Vec<isize>)>) -> Remembered {
        let storage = storage.share(self.session.if_open().map(Rc::as_ref));
        Remembered { storage, dtype: self.dtype, shape: self.shape.to_vec(), layout }
    }
}
