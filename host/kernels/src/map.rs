//! The form of an element-wise kernel, and the loops that make one of a function of single values.

/// A kernel works on this many values at a time, so that it needs no second loop for the last few.
pub const CHUNK: usize = 32;

/// Where a kernel finds the values of one operand.
#[derive(Clone, Copy)]
pub struct Operand {
    pub start: *const u8,
    /// Whether all values are the same. There is then only one chunk of them.
    pub is_uniform: bool,
}

/// Computes `count` values into `out`.
///
/// # Safety
/// There are as many operands as the kernel takes. They and `out` are aligned for their types, and have room for `count`
/// values rounded up to whole chunks. `out` overlaps no operand.
pub type Kernel = unsafe fn(out: *mut u8, operands: &[Operand], count: usize);

impl Operand {
    /// Returns the chunk that begins at value `first`.
    ///
    /// # Safety
    /// See `Kernel`.
    #[inline(always)]
    pub(crate) unsafe fn chunk<'a, T>(self, first: usize) -> &'a [T; CHUNK] {
        let first = if self.is_uniform { 0 } else { first };
        // SAFETY: the caller vouches for whole chunks.
        unsafe { &*self.start.cast::<T>().add(first).cast() }
    }
}

/// Makes a `Kernel` of an expression that the compiler can vectorise: `kernel!(|a: f32, b: f32| -> f32 { a + b })`.
///
/// With `unless`, the values for which a condition holds are computed again by a slower expression.
macro_rules! kernel {
    (|$($name:ident: $T:ty),+| -> $R:ty $body:block $(unless $is_special:block then $slow:block)?) => {{
        // The compiler knows that references in parameters do not overlap.
        #[inline(always)]
        fn compute_chunk(out: &mut [$R; $crate::CHUNK], $($name: &[$T; $crate::CHUNK]),+) {
            let values_at = |lane: usize| ($($name[lane],)+);
            for (lane, result) in out.iter_mut().enumerate() {
                let ($($name,)+) = values_at(lane);
                *result = $body;
            }
            kernel!(@mend out, values_at, ($($name,)+) $(, $is_special, $slow)?);
        }
        kernel!(@chunks out, _count, $R, [$($name)+], compute_chunk(out, $($name),+))
    }};
    (@mend $out:ident, $values_at:ident, $names:tt) => {};
    (@mend $out:ident, $values_at:ident, $names:tt, $is_special:block, $slow:block) => {
        let mut has_special = false;
        for lane in 0..$crate::CHUNK {
            let $names = $values_at(lane);
            has_special |= $is_special;
        }
        if has_special {
            for (lane, result) in $out.iter_mut().enumerate() {
                let $names = $values_at(lane);
                if $is_special {
                    *result = $slow;
                }
            }
        }
    };
    (@chunks $out:ident, $left:ident, $R:ty, [$($name:ident)+], $call:expr) => {{
        unsafe fn run(out: *mut u8, operands: &[$crate::Operand], count: usize) {
            let &[$($name),+] = operands else { panic!("a kernel got the wrong number of operands") };
            $crate::vectors::vectorized!({
                let mut first = 0;
                while first < count {
                    // SAFETY: see `Kernel`.
                    let ($out, $($name),+) = unsafe {
                        (&mut *out.cast::<$R>().add(first).cast::<[$R; $crate::CHUNK]>(), $($name.chunk(first)),+)
                    };
                    let $left = count - first;
                    $call;
                    first += $crate::CHUNK;
                }
            })
        }
        run as $crate::Kernel
    }};
}

/// As `kernel!`, for an expression that branches or calls the C library. It computes only the values that are asked for.
macro_rules! scalar_kernel {
    (|$($name:ident: $T:ty),+| -> $R:ty $body:block) => {{
        #[inline(never)]
        fn compute_chunk(out: &mut [$R], $($name: &[$T; $crate::CHUNK]),+) {
            for (lane, result) in out.iter_mut().enumerate() {
                $(let $name = $name[lane];)+
                *result = $body;
            }
        }
        kernel!(@chunks out, left, $R, [$($name)+], compute_chunk(&mut out[..left.min($crate::CHUNK)], $($name),+))
    }};
}
