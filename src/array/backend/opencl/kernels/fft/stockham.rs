//! Stockham's passes over global memory. Each does short transforms in fast memory, in stages of butterflies.

use super::butterfly;
use super::plan::{Tile, pass_lengths, radices};
use super::tables::{cached_table, roots_of_unity};
use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{Generated, KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, View, dtype, shape};
use crate::array::schedule::Target;
use crate::cl::Result;
use crate::runtime::Storage;
use crate::types::{Number, Scalar};
use std::collections::BTreeSet;
use std::rc::Rc;

/// A twiddle factor between passes is the product of a fine and a coarse root. There are this many fine ones.
const FINE_ROOTS: usize = 1024;

/// The first `keep` values of the transform along an axis, times `scale`. The length has only small prime factors.
pub fn transform(values: &Rc<Array>, axis: usize, keep: usize, scale: f64) -> Result<Rc<Array>> {
    let length = values.shape[axis];
    let lengths = pass_lengths(values, axis).expect("its primes are small");
    let mut roots = None;
    if lengths.len() > 1 {
        let steps = (0..FINE_ROOTS).chain((0..length).step_by(FINE_ROOTS));
        roots = Some(cached_table(values, "roots", length, || roots_of_unity(values, length, steps))?);
    }
    let inner = values.shape[axis + 1..].iter().product();
    let job = Job { values, length, inner, keep, scale, roots };

    let mut planes = input_planes(values)?;
    let mut done = 1;
    for pass_length in lengths {
        planes = job.run_pass(&planes, pass_length, done)?;
        done *= pass_length;
    }
    let shape = values.resized(axis, keep);
    Array::of_parts(|part| Ok(Array::of_storage(&values.session, job.real(), &shape, planes[part].storage.clone())))
}

/// The real or the imaginary parts of all values, in C order.
struct Plane {
    storage: Rc<Storage>,
    offset: usize,
    /// The distance between two of them, which is 2 where the parts are interleaved.
    step: usize,
}

/// The planes of a complex array, or the one of a real array. Interleaved parts are read where they lie.
fn input_planes(values: &Rc<Array>) -> Result<Vec<Plane>> {
    let parts = values.parts().map_or(vec![values.clone()], Vec::from);
    if let Some(planes) = parts.iter().map(|part| interleaved_plane(part)).collect() {
        return Ok(planes);
    }
    let mut planes = Vec::new();
    for part in parts {
        let (storage, offset) = part.in_order()?;
        planes.push(Plane { storage, offset, step: 1 });
    }
    Ok(planes)
}

/// The plane of a part that takes every second place in memory, if it does.
fn interleaved_plane(part: &Array) -> Option<Plane> {
    let View { storage, layout } = part.stored()?;
    let dense = shape::contiguous(&part.shape);
    let is_interleaved = (0..dense.len()).all(|axis| part.shape[axis] == 1 || layout.strides[axis] == 2 * dense[axis]);
    is_interleaved.then_some(Plane { storage, offset: layout.offset as usize, step: 2 })
}

/// One transform along the middle axis of `[outer, length, inner]`.
struct Job<'a> {
    values: &'a Array,
    length: usize,
    inner: usize,
    keep: usize,
    scale: f64,
    /// The fine roots and then the coarse ones, if there are several passes.
    roots: Option<Rc<Storage>>,
}

impl Job<'_> {
    fn real(&self) -> Scalar {
        dtype::part_of(self.values.dtype)
    }

    /// Runs one pass, and gives the two planes that it writes. `done` is the product of the earlier passes' lengths.
    fn run_pass(&self, planes: &[Plane], pass_length: usize, done: usize) -> Result<Vec<Plane>> {
        let session = &self.values.session;
        let target = target_of(session);
        let real = self.real();
        let radices = radices(pass_length);
        let twiddles = cached_table(self.values, "twiddles", pass_length, || {
            roots_of_unity(self.values, pass_length, twiddle_steps(pass_length, &radices))
        })?;

        // A column is the values of one short transform. They are read and written with these strides.
        let columns = self.values.size() / pass_length;
        let read_stride = self.length / pass_length * self.inner;
        let write_stride = done * self.inner;
        let is_last = done * pass_length == self.length;
        let outer = self.values.size() / (self.length * self.inner);
        let pitch = if is_last { self.keep } else { self.length } * self.inner;
        let scale =
            dtype::constant_bits(real, Number::Float(if is_last { self.scale } else { 1.0 })).unwrap_or_default();

        let out_re = session.allocate(outer * pitch * real.size());
        let out_im = session.allocate(outer * pitch * real.size());
        // A parameter that the kernel does not read still needs some memory.
        let re = &planes[0];
        let im = planes.get(1).unwrap_or(re);
        let roots = self.roots.as_ref().unwrap_or(&twiddles);
        let is_complex = planes.len() == 2;

        let tile = Tile::new(&target, real);
        let is_whole_rows = read_stride == 1 && write_stride == 1;
        let columns_per_group = columns_per_group(&target, &tile, pass_length, is_whole_rows);
        let has_lanes = tile.lanes > 1 && !target.is_gpu;
        let gather = GatherMacro { lanes: columns_per_group.min(tile.lanes) };
        let stages = StagesMacro { radices: &radices };
        let butterflies = Butterflies { radices: &radices, real };
        let reach = re.offset.max(im.offset) + 2 * self.values.size();
        let mut spec = KernelSpec::new("fft_pass", WorkGroup::large(&target), reach);
        spec.define_type("REAL", real);
        spec.define_type("PAIR", dtype::complex(real));
        spec.define_vector("T", real, if has_lanes { tile.lanes } else { 1 });
        spec.define_generated("GATHER(from, places, step)", &gather);
        spec.define_number("LENGTH", pass_length);
        spec.define_number("COLUMNS", columns_per_group);
        spec.define_number("FINE", FINE_ROOTS);
        spec.define_generated("STAGES", &stages);
        spec.define_flag("READS_ALONG", read_stride == 1 && target.is_gpu);
        spec.define_flag("WRITES_ALONG", write_stride == 1 && target.is_gpu);
        spec.define_flag("IS_LAST_PASS", is_last);
        spec.add_generated(&butterflies);
        spec.add_file(include_str!("pass.cl"));

        let items = columns.div_ceil(columns_per_group) * target.gpu_or_cpu(target.group, 1);
        KernelLaunch::new(&spec)
            .buffer("out_re", &out_re)
            .buffer("out_im", &out_im)
            .buffer("in_re", &re.storage)
            .buffer("in_im", &im.storage)
            .buffer("twiddles", &twiddles)
            .buffer("roots", roots)
            .index("re_offset", re.offset)
            .index("im_offset", im.offset)
            .index("step", re.step)
            .index("has_imaginary", is_complex.into())
            .index("columns", columns)
            .index("width", read_stride)
            .index("stride", write_stride)
            .index("done", done)
            .index("pitch", pitch)
            .scalar("scale", real, scale)
            .run(self.values, items)?;
        Ok([&out_re, &out_im].map(|storage| Plane { storage: storage.clone(), offset: 0, step: 1 }).into())
    }
}

fn columns_per_group(target: &Target, tile: &Tile, pass_length: usize, is_whole_rows: bool) -> usize {
    if !target.has_large_groups() {
        return tile.lanes;
    }
    // Whole rows need no neighbours for their loads to be merged, so they are faster in smaller tiles, of which more
    // run at once.
    if is_whole_rows {
        return (tile.capacity / 2 / pass_length).max(1);
    }
    // Short transforms pad their rows the most.
    let padded_length = (pass_length + pass_length / 16) | 1;
    (tile.capacity / pass_length).min(tile.capacity * 9 / 8 / padded_length)
}

/// The steps around the circle of each stage's twiddle factors, in the order that pass.cl reads them.
fn twiddle_steps(pass_length: usize, radices: &[usize]) -> Vec<usize> {
    let mut steps = Vec::new();
    let mut done = 1;
    for &radix in radices {
        for output in 0..radix {
            steps.extend((0..pass_length / radix / done).map(|butterfly| output * butterfly * done));
        }
        done *= radix;
    }
    steps
}

/// A macro that lists each stage with its radix and the product of the radices before it.
#[derive(Hash)]
struct StagesMacro<'a> {
    radices: &'a [usize],
}

impl Generated for StagesMacro<'_> {
    fn generate(&self) -> String {
        let mut text = String::new();
        let mut done = 1;
        for radix in self.radices {
            text += &format!("STAGE({radix}, {done}) ");
            done *= radix;
        }
        text
    }
}

/// A macro that loads each lane of a vector from a place of its own.
#[derive(Hash)]
struct GatherMacro {
    lanes: usize,
}

impl Generated for GatherMacro {
    fn generate(&self) -> String {
        let loads: Vec<_> = (0..self.lanes).map(|lane| format!("(from)[places[{lane}] * step]")).collect();
        format!("(T)({})", loads.join(", "))
    }
}

/// The butterfly function of each radix that a pass has.
#[derive(Hash)]
struct Butterflies<'a> {
    radices: &'a [usize],
    real: Scalar,
}

impl Generated for Butterflies<'_> {
    fn generate(&self) -> String {
        let mut text = String::new();
        for radix in BTreeSet::from_iter(self.radices) {
            text += &butterfly::function(*radix, self.real == Scalar::Double);
        }
        text
    }
}
