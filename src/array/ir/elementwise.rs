//! The table of element-wise operations. A row of `unary` or `binary` is also the method of that name.

use crate::types::Scalar;

/// Hands the table to another macro. A row is `Variant method: rule, cost, text for floats, text for integers`.
///
/// A cost counts additions. The texts are OpenCL C with the placeholders of `codegen/library.rs`, and `$a` to `$d`
/// for the operands. Integer arithmetic wraps around as `$X`, since signed overflow is undefined.
macro_rules! operations {
    ($then:ident) => {
        $then! {
            unary {
                Negative neg: Signed("negation", "; use logicalNot()"), 1, "-$a", "convert_$T(-convert_$X($a))";
                Absolute abs: Same, 1, "fabs($a)", "@magnitude($a)";
                Sign sign: Signed("sign()", ""), 2, "@signum($a)", "@signum($a)";
                Square square: Counted, 1, "$a * $a", "convert_$T(convert_$X($a) * convert_$X($a))";
                BitwiseNot bitwiseNot: Bitwise, 1, "", "~$a";
                LogicalNot logicalNot: Logical, 1, "", "$a ^ ($T)1";
                IsNan isnan: Test, 1, "$a != $a", "$a != $a";
                IsInf isinf: Test, 1, "fabs($a) == ($T)INFINITY", "$a != $a";
                IsFinite isfinite: Test, 1, "fabs($a) < ($T)INFINITY", "$a == $a";
                Floor floor: Rounding, 1, "floor($a)", "";
                Ceil ceil: Rounding, 1, "ceil($a)", "";
                Trunc trunc: Rounding, 1, "trunc($a)", "";
                SignBit signbit: Test, 1, "as_$I($a) < ($I)0", "$a < ($T)0";
                Reciprocal reciprocal: Floating, 4, "@divide(($T)1, $a)", "";
                Sigmoid sigmoid: Floating, 24, "@divide(($T)1, 1 + @exp(-$a))", "";
                Sqrt sqrt: Floating, 4, "@sqrt($a)", "";
                Cbrt cbrt: Floating, 32, "@cbrt($a)", "";
                Exp exp: Floating, 16, "@exp($a)", "";
                Exp2 exp2: Floating, 16, "@exp2($a)", "";
                Expm1 expm1: Floating, 24, "@expm1($a)", "";
                Log log: Floating, 24, "@log($a)", "";
                Log2 log2: Floating, 24, "@log2($a)", "";
                Log10 log10: Floating, 24, "@log10($a)", "";
                Log1p log1p: Floating, 24, "@log1p($a)", "";
                Sin sin: Floating, 32, "@sin($a)", "";
                Cos cos: Floating, 32, "@cos($a)", "";
                Tan tan: Floating, 32, "@tan($a)", "";
                Asin asin: Floating, 32, "@asin($a)", "";
                Acos acos: Floating, 32, "@acos($a)", "";
                Atan atan: Floating, 32, "@atan($a)", "";
                Sinh sinh: Floating, 32, "@sinh($a)", "";
                Cosh cosh: Floating, 32, "@cosh($a)", "";
                Tanh tanh: Floating, 32, "@tanh($a)", "";
                Asinh asinh: Floating, 48, "@asinh($a)", "";
                Acosh acosh: Floating, 48, "@acosh($a)", "";
                Atanh atanh: Floating, 48, "@atanh($a)", "";
                Erf erf: Floating, 32, "@erf($a)", "";
            }
            binary {
                Add add: Same, 1, "$a + $b", "convert_$T(convert_$X($a) + convert_$X($b))";
                Subtract sub: Signed("subtraction", "; use logicalXor()"), 1, "$a - $b",
                    "convert_$T(convert_$X($a) - convert_$X($b))";
                Multiply mul: Same, 1, "$a * $b", "convert_$T(convert_$X($a) * convert_$X($b))";
                Divide div: Floating, 4, "@divide($a, $b)", "";
                FloorDivide floorDiv: Counted, 32, "@floor_divide($a, $b)", "@floor_divide($a, $b)";
                Mod r#mod: Counted, 32, "@modulo($a, $b)", "@modulo($a, $b)";
                Power pow: Counted, 64, "@pow($a, $b)", "@pow($a, $b)";
                Minimum minimum: Same, 1, "($a < $b) | ($a != $a) ? $a : $b", "min($a, $b)";
                Maximum maximum: Same, 1, "($a > $b) | ($a != $a) ? $a : $b", "max($a, $b)";
                Atan2 atan2: Floating, 48, "@atan2($a, $b)", "";
                Hypot hypot: Floating, 16, "@hypot($a, $b)", "";
                CopySign copysign: Floating, 1, "copysign($a, $b)", "";
                LogAddExp logaddexp: Floating, 48, "@log_add_exp($a, $b)", "";
                NextAfter nextafter: Floating, 4, "@next_after($a, $b)", "";
                Equal eq: Test, 1, "$a == $b", "$a == $b";
                NotEqual ne: Test, 1, "$a != $b", "$a != $b";
                Less lt: Test, 1, "$a < $b", "$a < $b";
                LessOrEqual le: Test, 1, "$a <= $b", "$a <= $b";
                Greater gt: Test, 1, "$a > $b", "$a > $b";
                GreaterOrEqual ge: Test, 1, "$a >= $b", "$a >= $b";
                LogicalAnd logicalAnd: Logical, 1, "", "$a & $b";
                LogicalOr logicalOr: Logical, 1, "", "$a | $b";
                LogicalXor logicalXor: Logical, 1, "", "$a ^ $b";
                BitwiseAnd bitwiseAnd: Bitwise, 1, "", "$a & $b";
                BitwiseOr bitwiseOr: Bitwise, 1, "", "$a | $b";
                BitwiseXor bitwiseXor: Bitwise, 1, "", "$a ^ $b";
                LeftShift bitwiseLeftShift: Shift, 2, "", "@shift_left($a, $b)";
                RightShift bitwiseRightShift: Shift, 2, "", "@shift_right($a, $b)";
            }
            internal {
                Where r#where: Same, 1, "convert_$I($a) != ($I)0 ? $b : $c", "convert_$I($a) != ($I)0 ? $b : $c";
                Round round: Rounding, 1, "rint($a)", "";
                NextHalf nextafter: Same, 8, "@next_half($a, $b)", "";
                NextBFloat nextafter: Same, 4, "@next_bfloat($a, $b)", "";
                ShiftRight shift: Bitwise, 1, "", "$a >> $b";
                PowerOfTwoBelow scale: Same, 2, "@power_of_two_below($a)", "";
                Shrink scale: Same, 1, "@shrink($a)", "";
                Grow scale: Same, 1, "@grow($a)", "";
                ShrinkSummand scale: Same, 1, "@shrink_summand($a)", "";
                Length norm: Same, 4, "@length_in_range($a, $b, $c)", "";
                Divisor norm: Same, 4, "@divisor($a, $b, $c)", "";
                OverDivisor div: Same, 4, "@over_divisor($a, $b)", "";
                MeanInRange mean: Same, 4, "@mean_in_range($a, $b, $c)", "";
                InverseRootMeanSquare rms: Same, 12, "@inverse_root_mean_square($a, $b, $c, $d)", "";
                SplitMix splitmix: Same, 16, "", "@splitmix($a, $b)";
                Uniform uniform: Same, 8, "@uniform($a, $c, $d)", "";
                UniformHalf uniform: Same, 8, "@round_down_to_half(@uniform($a, $c, $d))", "";
                UniformBFloat uniform: Same, 8, "@round_down_to_bfloat(@uniform($a, $c, $d))", "";
                Normal normal: Same, 32, "@normal($a, $b, $c, $d)", "";
                Integers integers: Same, 16, "", "@integers($a, $b, $c, $d)";
            }
        }
    };
}
pub(crate) use operations;

/// How the type that an op works in follows from its operands' common type. The result has it too, except for a test.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// It is the common type.
    Same,
    /// Bools are refused. The error has the operation's name and some advice, which are these two texts.
    Signed(&'static str, &'static str),
    /// Bools count as `Int8`.
    Counted,
    /// Integers and bools become floats.
    Floating,
    /// Integers stay as they are.
    Rounding,
    /// Floats are refused.
    Bitwise,
    /// Floats are refused, and bools count as `Int8`.
    Shift,
    /// All values become bools.
    Logical,
    /// It is the common type, and the result is a bool.
    Test,
}

impl ElementwiseOp {
    /// Whether it is defined for complex values as one function of both parts. See `codegen/complex.cl`.
    pub fn has_complex_form(self) -> bool {
        use ElementwiseOp::*;
        matches!(self, Multiply | Square | Divide | Reciprocal | Sign | Power | Sqrt | Exp | Expm1)
            || matches!(self, Log | Log1p | Log2 | Log10 | Sin | Cos | Tan | Sinh | Cosh | Tanh)
            || matches!(self, Asin | Acos | Atan | Asinh | Acosh | Atanh)
    }

    pub fn is_test(self) -> bool {
        self.row().rule == Rule::Test
    }

    /// The type of its result, when it works in `dtype`.
    pub fn gives(self, dtype: Scalar) -> Scalar {
        if self.is_test() { Scalar::Bool } else { dtype }
    }
}

/// One row of the table.
pub struct Row {
    /// The name of the script's method, and the op's name in a profile.
    pub name: &'static str,
    pub rule: Rule,
    /// The work for each element, where an addition is 1.
    pub cost: usize,
    /// These two are OpenCL C. One is empty where the op never meets such operands.
    pub for_floats: &'static str,
    pub for_integers: &'static str,
}

/// Makes the enum `ElementwiseOp` from the table, with a variant and a `Row` for each op.
macro_rules! define {
    ($($group:ident { $($variant:ident $name:ident: $rule:expr, $cost:expr, $floats:expr, $integers:expr;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Hash)]
        pub enum ElementwiseOp {
            $($($variant,)*)*
        }

        impl ElementwiseOp {
            pub fn row(self) -> &'static Row {
                use Rule::*;
                const ROWS: &[Row] = &[$($(
                    Row { name: stringify!($name), rule: $rule, cost: $cost, for_floats: $floats, for_integers: $integers },
                )*)*];
                &ROWS[self as usize]
            }
        }
    };
}
operations!(define);
