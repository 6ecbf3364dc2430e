//! A product's kernel: one of the templates, with generated functions that read its factors and finish its sums.

use super::frame;
use super::library::{Library, vector};
use super::writer::{Writer, stored_as};
use crate::array::ir::{ReduceOp, Summand, dtype};
use crate::array::schedule::{Core, Hardware, Kernel, Line, Matmul, MatmulOperand, Registers, Tile, Value};
use crate::types::Scalar::{self, *};

const SIDES: [&str; 2] = ["A", "B"];

/// The generated parts of a source.
struct Parts<'a> {
    kernel: &'a Kernel,
    library: Library,
    macros: String,
    functions: String,
}

pub fn source(kernel: &Kernel, product: &Matmul) -> String {
    let as_dot = |(number, line): (usize, &Line)| match line.value {
        Value::Reduce(ReduceOp::Dot(summand), _) => Some((number, summand)),
        _ => None,
    };
    let (dot, summand) = kernel.lines.iter().enumerate().find_map(as_dot).expect("it has a product");
    let (library, sum) = (Library::new(kernel.target), kernel.lines[dot].dtype);
    let mut parts = Parts { kernel, library, macros: String::new(), functions: String::new() };
    let parameters = frame::parameters(kernel);
    parts.define("KERNEL_PARAMETERS", frame::declare(&parameters));
    // Oclgrind cannot run what becomes of `restrict` in an inlined function.
    parts.define("PARAMETERS", frame::declare(&parameters).replace("restrict ", ""));
    parts.define("ARGUMENTS", parameters.iter().map(|[_, name]| &**name).collect::<Vec<_>>().join(", "));
    parts.define("UNBUNDLE", frame::unbundle(kernel).join(" \\\n    "));
    let text = match summand {
        Summand::Product | Summand::FastProduct => "(a) * (b)",
        Summand::SquaredDifference => "((a) - (b)) * ((a) - (b))",
        Summand::AbsoluteDifference => "fabs((a) - (b))",
    };
    parts.define("SUMMAND(a, b)", text);
    // Unsigned sums wrap where signed ones would be undefined.
    let summed = if dtype::is_float(sum) { sum } else { dtype::unsigned(sum.size()) };
    for (name, width) in [("SUM", 1), ("SUM_PAIR", 2), ("SUMS", kernel.width)] {
        parts.define(name, vector(summed, width));
    }
    parts.function(kernel, "void finish", ", INDEX part, SUMS sums", 1, |writer| {
        let own = vector(sum, kernel.width);
        writer.write(&format!("const {own} total{dot}_0 = as_{own}(sums);"));
        let stores: Vec<_> = kernel.outputs.iter().map(|output| writer.store(output)).collect();
        stores.iter().for_each(|store| writer.write(store));
    });
    let template = match product.core {
        Core::Cpu(registers) => parts.for_cpu(product, registers, summed),
        Core::Gpu(tile) => parts.for_gpu(product, tile, summed),
    };
    [frame::heading(kernel, parts.library), parts.macros, parts.functions, template].concat()
}

impl Parts<'_> {
    fn define(&mut self, name: &str, value: impl std::fmt::Display) {
        self.macros += &format!("#define {name} {value}\n");
    }

    fn numbers<const N: usize>(&mut self, prefix: &str, names: [&str; N], values: [usize; N]) {
        names.into_iter().zip(values).for_each(|(name, value)| self.define(&format!("{prefix}{name}"), value));
    }

    /// A function of a vector's place, whose `live` lanes are `gap` apart along `x`.
    fn function(&mut self, piece: &Kernel, start: &str, more: &str, gap: usize, body: impl FnOnce(&mut Writer)) {
        let mut writer = Writer::new(piece, std::mem::replace(&mut self.library, Library::new(piece.target)));
        let lanes = "const $T xs = x + min(($T)($each(0x#)), ($T)(live - 1)) * gap;";
        let lanes = writer.library.expand(lanes, piece.index_type(), piece.width);
        ["UNBUNDLE", &format!("const INDEX gap = {gap};"), &lanes].into_iter().for_each(|line| writer.write(line));
        body(&mut writer);
        self.functions +=
            &format!("INLINE {start}(PARAMETERS, INDEX x, INDEX y, INDEX z, int live{more}) {{\n{}}}\n\n", writer.text);
        self.library = writer.library;
    }

    /// It gives the factor as that type, or else the bits that memory would hold.
    fn reader(&mut self, side: &str, factor: &MatmulOperand, gap: usize, to: Option<Scalar>) {
        let width = factor.kernel.width;
        let own = vector(to.unwrap_or(stored_as(factor.dtype())), width);
        self.function(&factor.kernel, &format!("{own} read_{side}"), "", gap, |writer| {
            let value =
                if to.is_some() { writer.operand(factor.value, width) } else { writer.bits(factor.value, width) };
            writer.write(&format!("return convert_{own}({value});"));
        });
    }

    /// It gives the address of a factor that is read as it lies in memory.
    fn finder(&mut self, side: &str, factor: &MatmulOperand) {
        let Value::Load(parameter, at, access) = &factor.kernel.lines[factor.value].value else { return };
        let start = format!("global const {} *find_{side}", stored_as(factor.dtype()).name());
        self.function(&factor.kernel, &start, "", 1, |writer| {
            let (_, address) = writer.place(*parameter, at, *access);
            writer.write(&format!("return {address};"));
        })
    }

    fn for_cpu(&mut self, product: &Matmul, registers: Registers, sum: Scalar) -> String {
        let (target, [a, b]) = (&self.kernel.target, &product.factors);
        let work = Registers::working(a.dtype(), sum);
        SIDES.into_iter().zip([a, b]).for_each(|(side, factor)| self.reader(side, factor, 1, Some(work)));
        let streams_rows = product.streams_rows && a.is_direct();
        for (side, factor, is_fetched_ahead) in [("A", a, streams_rows), ("B", b, b.is_direct())] {
            if is_fetched_ahead {
                self.finder(side, factor);
            }
        }
        self.numbers("", ["STREAMS_ROWS", "B_DIRECT"], [streams_rows, b.is_direct()].map(usize::from));
        self.define("A_STORED", stored_as(a.dtype()).name());
        self.define("WORK", work.name());
        self.define("WORKS", vector(work, 16));
        self.define(
            "TO_SUMS(v)",
            if work == sum { "(v)".into() } else { format!("convert_{}(convert_int16(v))", vector(sum, 16)) },
        );
        self.numbers(
            "",
            ["HEIGHT", "VECTORS", "STRIP", "MOST_DEPTH", "SPACE"],
            [
                registers.rows,
                registers.vectors,
                registers.strip(),
                registers.most_depth(target, work.size()),
                target.local_memory,
            ],
        );
        self.numbers("", ["A_DEEP", "B_DEEP", "B_PACKED"], [a.is_k_major, b.is_k_major, b.is_packed].map(usize::from));
        include_str!("matmul_cpu.cl").into()
    }

    fn for_gpu(&mut self, product: &Matmul, tile: Tile, sum: Scalar) -> String {
        let (dtype, is_tensor) = (product.factors[0].dtype(), tile.has_tensor_cores);
        let (staged, [spill_pitch, block_bytes]) = (if is_tensor { stored_as(dtype) } else { sum }, tile.spilling(sum));
        let (mut template, mut stage) = (String::from(if is_tensor { include_str!("ptx.cl") } else { "" }), 0);
        for (number, (side, factor)) in SIDES.into_iter().zip(&product.factors).enumerate() {
            let (edge, width, is_direct) = (tile.edges()[number], factor.kernel.width, is_tensor && factor.is_direct());
            let ([pitch, skew, size], prefix) =
                (tile.staging(number, dtype, factor.is_k_major, factor.is_packed), format!("{side}_"));
            self.numbers(
                &prefix,
                ["EDGE", "WIDTH", "PITCH", "SKEW", "SIZE", "IS_SECOND"],
                [edge, width, pitch, skew, size, number],
            );
            self.numbers(
                &prefix,
                ["DEEP", "PACKED", "DIRECT"],
                [factor.is_k_major, factor.is_packed, is_direct].map(usize::from),
            );
            self.define(&format!("{side}_VECTOR"), vector(staged, width));
            if is_direct {
                self.finder(side, factor);
            } else {
                self.reader(side, factor, if factor.is_packed { 1 } else { edge / width }, (!is_tensor).then_some(sum));
            }
            template += &include_str!("factor.cl").replace("SIDE", side);
            stage += size * staged.size();
        }
        let (space, [down, across, deep]) = ((tile.stages * stage).max(block_bytes), tile.warps);
        let pass = 1 << (space / block_bytes).min(tile.blocks[0]).ilog2();
        self.define("STAGED", staged.name());
        self.numbers("", ["TENSOR", "TURNED"], [is_tensor, product.is_transposed].map(usize::from));
        self.numbers(
            "",
            ["BLOCKS_Y", "BLOCKS_X", "WARPS_Y", "WARPS_X", "WARPS_K"],
            [tile.blocks[0], tile.blocks[1], down, across, deep],
        );
        self.numbers(
            "",
            ["STEPS", "STRIDE", "SLAB", "STAGES"],
            [tile.steps, tile.stride(dtype), tile.k_tile(dtype), tile.stages],
        );
        self.numbers("", ["SPACE", "SPILL_PITCH", "PASS_BLOCKS"], [space, spill_pitch, pass]);
        if is_tensor {
            let shape = match dtype {
                Half => "k16.row.col.f32.f16.f16.f32",
                BFloat => "k16.row.col.f32.bf16.bf16.f32",
                Float => "k8.row.col.f32.tf32.tf32.f32",
                Char => "k32.row.col.s32.s8.s8.s32",
                UChar => "k32.row.col.s32.u8.u8.s32",
                _ => "k4.row.col.f64.f64.f64.f64",
            };
            self.define("MMA", format!("\"mma.sync.aligned.m16n8{shape}\""));
            self.numbers(
                "",
                ["BYTES", "HOPPER"],
                [dtype.size(), usize::from(self.kernel.target.hardware == Hardware::Hopper)],
            );
        }
        let core = if is_tensor { include_str!("tensor_core.cl") } else { include_str!("plain_core.cl") };
        template + core + include_str!("matmul_gpu.cl")
    }
}
