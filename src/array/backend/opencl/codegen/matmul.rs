//! Writes a matmul's kernel. A template has the loops, and this generates the macros and functions that it uses.
//!
//! | function | job |
//! | --- | --- |
//! | `read_A`, `read_B` | computes one vector of an operand |
//! | `find_A`, `find_B` | returns the address of one vector, for an operand that is a plain load |
//! | `finish` | computes the epilogue for one vector of sums, and stores the results |

use super::frame;
use super::library::{Library, vector};
use super::writer::{Writer, stored_as};
use crate::array::ir::{ReduceOp, Summand, dtype};
use crate::array::schedule::{Core, Hardware, Id, Kernel, Matmul, Registers, Side, Tile, Value};
use crate::types::Scalar;

/// The generated parts of the source.
struct Generator<'a> {
    kernel: &'a Kernel,
    matmul: &'a Matmul,
    /// The type that sums are kept in.
    sum_type: Scalar,
    library: Library,
    macros: String,
    functions: String,
}

pub fn source(kernel: &Kernel, matmul: &Matmul) -> String {
    let (matmul_line, summand) = find_matmul(kernel);
    let result_type = kernel.lines[matmul_line].dtype;
    // Unsigned sums wrap around where signed ones would be undefined.
    let sum_type = if dtype::is_float(result_type) { result_type } else { dtype::unsigned(result_type.size()) };
    let library = Library::new(kernel.target);
    let mut generator =
        Generator { kernel, matmul, sum_type, library, macros: String::new(), functions: String::new() };

    generator.define_parameters();
    generator.define_sums(summand);
    generator.add_epilogue(matmul_line);
    let template = match matmul.core {
        Core::Cpu(registers) => generator.for_cpu(registers),
        Core::Gpu(tile) => generator.for_gpu(tile),
    };
    [frame::heading(kernel, generator.library), generator.macros, generator.functions, template].concat()
}

/// Returns the line that stands for the matmul's sum, and what it adds up.
fn find_matmul(kernel: &Kernel) -> (Id, Summand) {
    for (id, line) in kernel.lines.iter().enumerate() {
        if let Value::Reduce(ReduceOp::Matmul(summand), _) = line.value {
            return (id, summand);
        }
    }
    unreachable!("the kernel has a matmul")
}

impl Generator<'_> {
    fn define(&mut self, name: &str, value: impl std::fmt::Display) {
        self.macros += &format!("#define {name} {value}\n");
    }

    fn define_flag(&mut self, name: &str, value: bool) {
        self.define(name, u8::from(value));
    }

    /// Defines the macros by which the template passes all of the kernel's parameters on to its functions.
    fn define_parameters(&mut self) {
        let parameters = frame::parameters(self.kernel);
        let declarations = frame::declare(&parameters);
        let names: Vec<_> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        self.define("KERNEL_PARAMETERS", &declarations);
        // Oclgrind cannot run what becomes of `restrict` in an inlined function.
        self.define("PARAMETERS", declarations.replace("restrict ", ""));
        self.define("ARGUMENTS", names.join(", "));
        self.define("UNBUNDLE", frame::unbundle(self.kernel).join(" \\\n    "));
    }

    /// Defines what is added up, and the types of the sums.
    fn define_sums(&mut self, summand: Summand) {
        let expression = match summand {
            Summand::Product | Summand::FastProduct => "(a) * (b)",
            Summand::SquaredDifference => "((a) - (b)) * ((a) - (b))",
            Summand::AbsoluteDifference => "fabs((a) - (b))",
        };
        self.define("SUMMAND(a, b)", expression);
        self.define("SUM", vector(self.sum_type, 1));
        self.define("SUM_PAIR", vector(self.sum_type, 2));
        self.define("SUMS", vector(self.sum_type, self.kernel.width));
    }

    /// Adds a function of one vector's position, whose `live` lanes are `gap` apart along `x`. `head` is its return type
    /// and its name, and `body` writes its statements from the lines of `kernel`.
    fn add_function(
        &mut self,
        kernel: &Kernel,
        head: &str,
        more_parameters: &str,
        gap: usize,
        body: impl FnOnce(&mut Writer),
    ) {
        // The writer has the library for as long as it writes.
        let library = std::mem::replace(&mut self.library, Library::new(kernel.target));
        let mut writer = Writer::new(kernel, library);
        let lanes = "const $T xs = x + min(($T)($each(0x#)), ($T)(live - 1)) * gap;";
        let lanes = writer.library.expand(lanes, kernel.index_type(), kernel.width);
        writer.write("UNBUNDLE");
        writer.write(&format!("const INDEX gap = {gap};"));
        writer.write(&lanes);
        body(&mut writer);

        let parameters = format!("PARAMETERS, INDEX x, INDEX y, INDEX z, int live{more_parameters}");
        self.functions += &format!("INLINE {head}({parameters}) {{\n{}}}\n\n", writer.text);
        self.library = writer.library;
    }

    /// Adds `finish`.
    fn add_epilogue(&mut self, matmul_line: Id) {
        let kernel = self.kernel;
        let ty = vector(kernel.lines[matmul_line].dtype, kernel.width);
        self.add_function(kernel, "void finish", ", INDEX part, SUMS sums", 1, |writer| {
            writer.write(&format!("const {ty} total{matmul_line}_0 = as_{ty}(sums);"));
            writer.write_stores(&kernel.outputs);
        });
    }

    /// Adds `read_A` or `read_B`. It returns the operand converted to a type, or else the bits that memory would hold.
    fn add_reader(&mut self, side: Side, gap: usize, converted_to: Option<Scalar>) {
        let operand = self.matmul.operand(side);
        let width = operand.kernel.width;
        let ty = vector(converted_to.unwrap_or(stored_as(operand.dtype())), width);
        self.add_function(&operand.kernel, &format!("{ty} read_{side:?}"), "", gap, |writer| {
            let value = match converted_to {
                Some(_) => writer.operand(operand.value, width),
                None => writer.bits(operand.value, width),
            };
            writer.write(&format!("return convert_{ty}({value});"));
        });
    }

    /// Adds `find_A` or `find_B`, for an operand that is direct.
    fn add_finder(&mut self, side: Side) {
        let operand = self.matmul.operand(side);
        let Value::Load(parameter, at, access) = &operand.kernel.lines[operand.value].value else { return };
        let head = format!("global const {} *find_{side:?}", stored_as(operand.dtype()).name());
        self.add_function(&operand.kernel, &head, "", 1, |writer| {
            let address = writer.location(*parameter, at, *access);
            writer.write(&format!("return {address};"));
        });
    }

    /// Generates what `matmul_cpu.cl` needs, and returns that template.
    fn for_cpu(&mut self, registers: Registers) -> String {
        let target = &self.kernel.target;
        let Matmul { a, b, .. } = self.matmul;
        let working_type = Registers::working_type(a.dtype(), self.sum_type);
        self.add_reader(Side::A, 1, Some(working_type));
        self.add_reader(Side::B, 1, Some(working_type));
        // The template needs addresses only to prefetch.
        let streams_rows = self.matmul.streams_rows && a.is_direct();
        if streams_rows {
            self.add_finder(Side::A);
        }
        if b.is_direct() {
            self.add_finder(Side::B);
        }

        self.define_flag("STREAMS_ROWS", streams_rows);
        self.define_flag("B_DIRECT", b.is_direct());
        self.define("A_STORED", stored_as(a.dtype()).name());
        self.define("WORK", working_type.name());
        self.define("WORKS", vector(working_type, Registers::LANES));
        if working_type == self.sum_type {
            self.define("TO_SUMS(v)", "(v)");
        } else {
            let sums = vector(self.sum_type, Registers::LANES);
            self.define("TO_SUMS(v)", format!("convert_{sums}(convert_int16(v))"));
        }
        self.define("HEIGHT", registers.rows);
        self.define("VECTORS", registers.vectors);
        self.define("STRIP", registers.strip());
        self.define("MAX_K_TILE", registers.max_k_tile(target, working_type.size()));
        self.define("SPACE", target.local_memory);
        self.define_flag("A_K_MAJOR", a.is_k_major);
        self.define_flag("B_K_MAJOR", b.is_k_major);
        self.define_flag("B_PACKED", b.is_packed);
        include_str!("matmul_cpu.cl").into()
    }

    /// Generates what `matmul_gpu.cl` needs, and returns that template after the files that it builds on.
    fn for_gpu(&mut self, tile: Tile) -> String {
        let operand_type = self.matmul.a.dtype();
        let staged_type = if tile.has_tensor_cores { stored_as(operand_type) } else { self.sum_type };
        let a_elements = self.add_gpu_operand(Side::A, tile, staged_type);
        let b_elements = self.add_gpu_operand(Side::B, tile, staged_type);

        // The sums leave through the operands' local memory, as many rows of blocks at a time as it has room for.
        let spilling = tile.spilling(self.sum_type);
        let operand_bytes = tile.stages * (a_elements + b_elements) * staged_type.size();
        let local_bytes = operand_bytes.max(spilling.block_bytes);
        let fitting_blocks = (local_bytes / spilling.block_bytes).min(tile.blocks_m);
        let blocks_per_pass = 1 << fitting_blocks.ilog2();

        self.define("STAGED", staged_type.name());
        self.define_flag("TENSOR", tile.has_tensor_cores);
        self.define_flag("TRANSPOSED", self.matmul.is_transposed);
        self.define("BLOCKS_M", tile.blocks_m);
        self.define("BLOCKS_N", tile.blocks_n);
        self.define("WARPS_M", tile.warps_m);
        self.define("WARPS_N", tile.warps_n);
        self.define("WARPS_K", tile.warps_k);
        self.define("STEPS", tile.steps);
        self.define("K_STEP", tile.k_step(operand_type));
        self.define("K_TILE", tile.k_tile(operand_type));
        self.define("STAGES", tile.stages);
        self.define("SPACE", local_bytes);
        self.define("SPILL_PITCH", spilling.pitch);
        self.define("PASS_BLOCKS", blocks_per_pass);

        let operand_template = include_str!("matmul_operand.cl");
        let operands = operand_template.replace("SIDE", "A") + &operand_template.replace("SIDE", "B");
        let main = include_str!("matmul_gpu.cl");
        if !tile.has_tensor_cores {
            return [&operands, include_str!("plain_core.cl"), main].concat();
        }
        self.define("MMA", format!("\"{}\"", mma_instruction(operand_type)));
        self.define("BYTES", operand_type.size());
        self.define_flag("HOPPER", self.kernel.target.hardware == Hardware::Hopper);
        [include_str!("ptx.cl"), &operands, include_str!("tensor_core.cl"), main].concat()
    }

    /// Generates the macros and the function for one operand. Returns the elements that its K tile takes in local memory.
    fn add_gpu_operand(&mut self, side: Side, tile: Tile, staged_type: Scalar) -> usize {
        let operand = self.matmul.operand(side);
        let extent = tile.extent(side);
        let width = operand.kernel.width;
        let staging = tile.staging(side, self.matmul.a.dtype(), operand.is_k_major, operand.is_packed);
        let is_direct = tile.has_tensor_cores && operand.is_direct();

        self.define(&format!("{side:?}_EXTENT"), extent);
        self.define(&format!("{side:?}_WIDTH"), width);
        self.define(&format!("{side:?}_PITCH"), staging.pitch);
        self.define(&format!("{side:?}_SKEW"), staging.skew);
        self.define(&format!("{side:?}_SIZE"), staging.size);
        self.define_flag(&format!("{side:?}_IS_SECOND"), side == Side::B);
        self.define_flag(&format!("{side:?}_K_MAJOR"), operand.is_k_major);
        self.define_flag(&format!("{side:?}_PACKED"), operand.is_packed);
        self.define_flag(&format!("{side:?}_DIRECT"), is_direct);
        self.define(&format!("{side:?}_VECTOR"), vector(staged_type, width));

        if is_direct {
            self.add_finder(side);
        } else {
            let gap = if operand.is_packed { 1 } else { extent / width };
            let converted_to = if tile.has_tensor_cores { None } else { Some(self.sum_type) };
            self.add_reader(side, gap, converted_to);
        }
        staging.size
    }
}

/// Returns the PTX instruction by which tensor cores multiply operands of this type.
fn mma_instruction(operand_type: Scalar) -> &'static str {
    match operand_type {
        Scalar::Half => "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32",
        Scalar::BFloat => "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32",
        Scalar::Float => "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32",
        Scalar::Char => "mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32",
        Scalar::UChar => "mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32",
        _ => "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64",
    }
}
