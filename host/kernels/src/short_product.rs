//! Matrix products of 16-bit integers, as quantized models need. AVX2 does twice as many of those at once as of floats.

/// The rows of A and the columns of B whose sums stay in registers.
const ROWS: usize = 6;
const COLUMNS: usize = 16;

/// Two neighbours along K. One instruction multiplies such pairs and adds the two products.
type Pair = [i16; 2];

/// A block of a product. Its sums wrap around.
pub struct ShortProduct<'a> {
    /// A's element `[m, k]` is at `m * a_pitch + k`.
    pub a: &'a [i16],
    pub a_pitch: usize,
    /// B's element `[k, n]` is at `n * b_strides[0] + k * b_strides[1]`.
    pub b: &'a [i16],
    pub b_strides: [usize; 2],
    /// The distance between two rows of the sums.
    pub pitch: usize,
    /// The lengths of M, N and K.
    pub size: [usize; 3],
    /// Whether the sums go on from what is there.
    pub is_added: bool,
}

/// Whether this CPU does such a product faster than one of floats.
pub fn is_fast() -> bool {
    #[cfg(target_arch = "x86_64")]
    return pulp::x86::V3::is_available();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

impl ShortProduct<'_> {
    /// Writes the sum for `[m, n]` to `out[m * pitch + n]`. Call it only where `is_fast()`.
    pub fn multiply(&self, out: &mut [i32]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V3::try_new() {
            return simd.vectorize(
                #[inline(always)]
                || self.by_tiles(out, |a, b| avx2_tile(simd, a, b)),
            );
        }
        unreachable!("this CPU has no products of shorts, for {} sums", out.len());
    }

    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    fn by_tiles(&self, out: &mut [i32], tile: impl Fn(&[[Pair; ROWS]], &[[Pair; COLUMNS]]) -> [[i32; COLUMNS]; ROWS]) {
        let [rows, columns, depth] = self.size;
        let pairs = depth.div_ceil(2);
        let bands = self.bands_of_a();
        let mut strip = vec![[[0; 2]; COLUMNS]; pairs];
        for left in (0..columns).step_by(COLUMNS) {
            let count = COLUMNS.min(columns - left);
            self.copy_strip_of_b(left, count, &mut strip);
            for (top, band) in (0..rows).step_by(ROWS).zip(bands.chunks_exact(pairs)) {
                for (row, totals) in (top..rows).zip(&tile(band, &strip)) {
                    let sums = &mut out[row * self.pitch + left..][..count];
                    // A length that the compiler knows makes this two moves.
                    match sums.first_chunk_mut::<COLUMNS>() {
                        Some(whole) => self.store(totals, whole),
                        None => self.store(totals, sums),
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn store(&self, totals: &[i32; COLUMNS], sums: &mut [i32]) {
        for (sum, total) in sums.iter_mut().zip(totals) {
            *sum = if self.is_added { sum.wrapping_add(*total) } else { *total };
        }
    }

    /// Returns A as bands of a tile's rows, in the order in which a tile reads them. Zeros fill what A lacks.
    #[inline(always)]
    fn bands_of_a(&self) -> Vec<[Pair; ROWS]> {
        let [rows, _, depth] = self.size;
        let pairs = depth.div_ceil(2);
        let mut bands = vec![[[0; 2]; ROWS]; rows.div_ceil(ROWS) * pairs];
        for row in 0..rows {
            let band = &mut bands[row / ROWS * pairs..][..pairs];
            copy_pairs(&self.a[row * self.a_pitch..][..depth], band, row % ROWS);
        }
        bands
    }

    /// Copies `count` columns of B. Where K is odd, the last pairs end in anything, since A has zeros there.
    #[inline(always)]
    fn copy_strip_of_b(&self, left: usize, count: usize, strip: &mut [[Pair; COLUMNS]]) {
        let depth = self.size[2];
        let [column_stride, row_stride] = self.b_strides;
        if column_stride != 1 {
            for column in 0..count {
                copy_pairs(&self.b[(left + column) * column_stride..][..depth], strip, column);
            }
            return;
        }
        for (number, pairs) in strip.iter_mut().enumerate() {
            let even = &self.b[2 * number * row_stride + left..];
            let odd = &self.b[(2 * number + 1).min(depth - 1) * row_stride + left..];
            match (even.first_chunk::<COLUMNS>(), odd.first_chunk::<COLUMNS>()) {
                (Some(even), Some(odd)) => interleave(even, odd, pairs),
                _ => interleave(&even[..count], odd, pairs),
            }
        }
    }
}

#[inline(always)]
fn interleave(even: &[i16], odd: &[i16], pairs: &mut [Pair; COLUMNS]) {
    for (pair, (even, odd)) in pairs.iter_mut().zip(even.iter().zip(odd)) {
        *pair = [*even, *odd];
    }
}

/// Copies a line along K into one lane of `target`.
#[inline(always)]
fn copy_pairs<const LANES: usize>(line: &[i16], target: &mut [[Pair; LANES]], lane: usize) {
    let (pairs, rest) = line.as_chunks();
    for (lanes, pair) in target.iter_mut().zip(pairs) {
        lanes[lane] = *pair;
    }
    if let [last] = rest {
        target[pairs.len()][lane] = [*last, 0];
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn avx2_tile(simd: pulp::x86::V3, band: &[[Pair; ROWS]], strip: &[[Pair; COLUMNS]]) -> [[i32; COLUMNS]; ROWS] {
    use bytemuck::cast;
    let mut totals = [[simd.splat_i32x8(0); 2]; ROWS];
    for (a, b) in band.iter().zip(strip) {
        let halves: [pulp::i16x16; 2] = cast(*b);
        for (totals, pair) in totals.iter_mut().zip(a) {
            let repeated = cast(simd.splat_i32x8(cast(*pair)));
            for (total, half) in totals.iter_mut().zip(halves) {
                *total = simd.wrapping_add_i32x8(*total, simd.multiply_wrapping_add_adjacent_i16x16(repeated, half));
            }
        }
    }
    cast(totals)
}
