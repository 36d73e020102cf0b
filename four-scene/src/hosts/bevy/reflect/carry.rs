//! Handing what no file holds from a live reflected value to the one that replaces it.

use bevy_reflect::PartialReflect;

use super::decode::field_mut;
use super::plan::{AS_PLANNED, Kind, Plan, Record};

impl Plan {
    /// Exchanges the fields that are ignored or skipped, outside collections. Doing it again undoes it.
    pub fn carry(&self, new: &mut dyn PartialReflect, old: &mut dyn PartialReflect) {
        let variant =
            |it: &dyn PartialReflect| Some(it.reflect_ref().as_enum().ok()?.variant_index());
        let common = variant(new).filter(|&index| Some(index) == variant(old));
        match (self.kind(), common) {
            (Kind::Record(record, _), _) => record.carry(new, old),
            (Kind::Enum(variants), Some(index)) => variants[index].1.carry(new, old),
            (Kind::Option(content), Some(_))
                if new.reflect_ref().as_enum().is_ok_and(|it| it.field_len() > 0) =>
            {
                content.carry(field_mut(new, 0), field_mut(old, 0));
            }
            _ => {}
        }
    }
}

impl Record {
    /// Reflection cannot reach an ignored field. So all is exchanged, and then the saved fields go back.
    fn carry(&self, new: &mut dyn PartialReflect, old: &mut dyn PartialReflect) {
        swap(new, old);
        for member in &self.saved {
            let (new, old) = (field_mut(new, member.index), field_mut(old, member.index));
            swap(new, old);
            member.plan.carry(new, old);
        }
    }
}

/// `mem::swap`, which reflection does not offer.
#[allow(unsafe_code)]
pub(super) fn swap(one: &mut dyn PartialReflect, other: &mut dyn PartialReflect) {
    let one = one.try_as_reflect_mut().expect(AS_PLANNED).as_any_mut();
    let other = other.try_as_reflect_mut().expect(AS_PLANNED).as_any_mut();
    assert_eq!((*one).type_id(), (*other).type_id(), "{AS_PLANNED}");
    let size = size_of_val(one);
    // SAFETY: The two are exclusive references to values of one type, which has this size. The copy is
    // untyped, so padding may be uninitialised.
    unsafe {
        std::ptr::swap_nonoverlapping(
            std::ptr::from_mut(one).cast::<std::mem::MaybeUninit<u8>>(),
            std::ptr::from_mut(other).cast(),
            size,
        );
    }
}
