//! The enum `OpenCL\DType`, and its methods from the array API standard.

use super::class::{DType, NDArray};
use crate::array::dtype::{self, FloatLimits, is_complex, is_float, is_integer, is_signed};
use crate::php::bridge::*;
use crate::types::{Input, Invalid, Number, Scalar, excerpt};

impl Enum for Scalar {
    const NAME: &'static str = "OpenCL\\DType";
    const CASES: &'static [Self] = dtype::ALL;

    fn slot() -> &'static ClassSlot {
        static SLOT: ClassSlot = ClassSlot::new();
        &SLOT
    }

    fn case_name(self) -> &'static str {
        dtype::name(self)
    }
}

impl This<'_> for DType {
    fn from_object(object: ValueRef) -> Result<Self> {
        Self::of(object).ok_or(Failure::TypeMismatch)
    }
}

/// The `$kind` of `isdtype()`: a dtype, the name of a kind of dtypes, or a list of those.
struct Kinds<'a>(ValueRef<'a>);

impl<'a> FromArg<'a> for Kinds<'a> {
    const TYPE: PhpType = PhpType::class(Scalar::NAME).or(PhpType::ARRAY).or(PhpType::STRING);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        let value = arg.value();
        let is_kind = value.array().is_some() || value.bytes().is_some() || DType::of(value).is_some();
        if is_kind { Ok(Self(value)) } else { Err(Failure::TypeMismatch) }
    }
}

/// Returns whether `own` is the dtype `kind`, or belongs to the kind of dtypes that it names.
fn is_of_kind(own: Scalar, kind: ValueRef) -> Result<bool> {
    if let Some(case) = DType::of(kind) {
        return Ok(case.0 == own);
    }
    let kinds = [
        ("bool", own == Scalar::Bool),
        ("signed integer", is_signed(own)),
        ("unsigned integer", is_integer(own) && !is_signed(own)),
        ("integral", is_integer(own)),
        ("real floating", is_float(own)),
        ("complex floating", is_complex(own)),
        ("numeric", own != Scalar::Bool),
    ];
    let given = kind.expect_bytes()?;
    for (name, is_member) in kinds {
        if name.as_bytes() == given {
            return Ok(is_member);
        }
    }
    let names = kinds.map(|(name, _)| format!("\"{name}\"")).join(", ");
    let message = format!("must be a DType or one of {names}; {} given", excerpt(given));
    Err(Invalid::value("kind", message).into())
}

/// The arguments of `resultType()`, sorted by the way in which they take part in promotion.
#[derive(Default)]
struct PromotionInputs {
    dtypes: Vec<Scalar>,
    /// PHP's own numbers, which are what NumPy calls weakly typed.
    numbers: Vec<Number>,
}

impl PromotionInputs {
    /// Adds a dtype, an array or a number, and refuses anything else.
    fn add(&mut self, item: ValueRef) -> Result<()> {
        if let Some(case) = DType::of(item) {
            self.dtypes.push(case.0);
        } else if let Some(array) = item.payload::<NDArray>() {
            let array = array?;
            self.dtypes.push(array.dtype);
        } else if let Some(number) = item.number() {
            self.numbers.push(number);
        } else {
            return Err(item.type_error("OpenCL\\DType|OpenCL\\NDArray|int|float|bool"));
        }
        Ok(())
    }

    /// Returns the dtype that all inputs promote to.
    fn promote(self) -> Scalar {
        let mut common = dtype::promote_all(&self.dtypes);
        for number in self.numbers {
            common = dtype::promote_weak(common, number);
        }
        common
    }
}

fn bits(dtype: Scalar) -> usize {
    8 * dtype.size()
}

/// Converts a limit of an integer dtype. One past the range of int becomes a float, as PHP's own integers do.
fn int_or_float(limit: i128) -> Number {
    match i64::try_from(limit) {
        Ok(int) => Number::Int(int),
        Err(_) => Number::Float(limit as f64),
    }
}

callables! {
    METHODS, Throw;

    fn of(name: &[u8]) -> DType {
        Ok(EnumCase(dtype::named(name)?))
    }

    fn resultType(arraysAndDtypes: Array) -> DType {
        if arraysAndDtypes.len() == 0 {
            return Err(Invalid::value("arraysAndDtypes", "must not be empty").into());
        }
        let mut inputs = PromotionInputs::default();
        for (key, item) in arraysAndDtypes.entries() {
            inputs.add(item).map_err(|failure| failure.within(key).for_argument("arraysAndDtypes"))?;
        }
        Ok(EnumCase(inputs.promote()))
    }

    fn canCast[this: DType](to: DType) -> bool {
        Ok(dtype::can_cast(this.0, to.0))
    }

    fn isdtype[this: DType](kind: Kinds) -> bool {
        let Some(kinds) = kind.0.array() else { return is_of_kind(this.0, kind.0) };
        // Every kind is checked, so that a wrong one is reported even after a match.
        let matches: Vec<bool> = kinds.convert("kind", |_, kind| is_of_kind(this.0, kind))?;
        Ok(matches.contains(&true))
    }

    fn finfo[this: DType]() -> ArrayValue {
        let limits = FloatLimits::of(this.0).ok_or_else(|| dtype::unsupported("finfo()", this.0, "; use iinfo()"))?;
        let real_dtype = dtype::part_of(this.0);
        let info = [
            ("bits", bits(real_dtype).into_value()?),
            ("eps", limits.epsilon.into_value()?),
            ("max", limits.max.into_value()?),
            ("min", (-limits.max).into_value()?),
            ("smallest_normal", limits.smallest_normal.into_value()?),
            ("dtype", EnumCase(real_dtype).into_value()?),
        ];
        Value::map(info).map(ArrayValue)
    }

    fn iinfo[this: DType]() -> ArrayValue {
        let [min, max] = dtype::integer_limits(this.0).ok_or_else(|| dtype::unsupported("iinfo()", this.0, ""))?;
        let info = [
            ("bits", bits(this.0).into_value()?),
            ("max", int_or_float(max).into_value()?),
            ("min", int_or_float(min).into_value()?),
            ("dtype", this.into_value()?),
        ];
        Value::map(info).map(ArrayValue)
    }
}
