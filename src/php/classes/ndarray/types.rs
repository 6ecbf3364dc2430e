//! `OpenCL\DType`.

use super::{DType, NDArray};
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
    fn from_object(object: Val) -> Result<Self> {
        Self::of(object).ok_or(Failure::Mismatch)
    }
}

/// A type, the name of a kind of types, or a list of those.
struct Kinds<'a>(Val<'a>);

impl<'a> FromArg<'a> for Kinds<'a> {
    const TYPE: PhpType = PhpType::class(Scalar::NAME).or(PhpType::ARRAY).or(PhpType::STRING);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        let value = arg.val();
        let is_kind = value.array().is_some() || value.bytes().is_some() || DType::of(value).is_some();
        if is_kind { Ok(Self(value)) } else { Err(Failure::Mismatch) }
    }
}

fn is_of_kind(own: Scalar, kind: Val) -> Result<bool> {
    let kinds = [
        ("bool", own == Scalar::Bool),
        ("signed integer", is_signed(own)),
        ("unsigned integer", is_integer(own) && !is_signed(own)),
        ("integral", is_integer(own)),
        ("real floating", is_float(own)),
        ("complex floating", is_complex(own)),
        ("numeric", own != Scalar::Bool),
    ];
    if let Some(case) = DType::of(kind) {
        return Ok(case.0 == own);
    }
    let given = kind.expect_bytes()?;
    kinds.iter().find(|(name, _)| name.as_bytes() == given).map(|(_, holds)| *holds).ok_or_else(|| {
        let names = kinds.map(|(name, _)| format!("\"{name}\"")).join(", ");
        Invalid::value("kind", format!("must be a DType or one of {names}; {} given", excerpt(given))).into()
    })
}

fn bits(dtype: Scalar) -> Result<(&'static str, Value)> {
    Ok(("bits", (8 * dtype.size()).into_value()?))
}

callables! {
    METHODS, Throw;

    fn of(name: &[u8]) -> DType {
        Ok(Case(dtype::named(name)?))
    }

    fn resultType(arraysAndDtypes: Array) -> DType {
        let (mut types, mut numbers, mut session) = (Vec::new(), Vec::new(), None);
        arraysAndDtypes.convert::<_, ()>("arraysAndDtypes", |_, item| {
            match (DType::of(item), item.payload::<NDArray>().transpose()?, item.number()) {
                (Some(case), ..) => types.push(case.0),
                (_, Some(array), _) => {
                    types.push(array.dtype);
                    session = Some(array.session.clone());
                }
                (.., Some(number)) => numbers.push(number),
                _ => return Err(item.not_a("OpenCL\\DType|OpenCL\\NDArray|int|float|bool")),
            }
            Ok(())
        })?;
        if types.is_empty() && numbers.is_empty() {
            return Err(Invalid::value("arraysAndDtypes", "must not be empty").into());
        }
        let common = numbers.into_iter().fold(dtype::promote_all(&types), dtype::promote_weak);
        Ok(Case(session.map_or(common, |session| session.supported(common))))
    }

    fn canCast[this: DType](to: DType) -> bool {
        Ok(dtype::can_cast(this.0, to.0))
    }

    fn isdtype[this: DType](kind: Kinds) -> bool {
        match kind.0.array() {
            Some(kinds) => Ok(kinds.convert::<_, Vec<_>>("kind", |_, kind| is_of_kind(this.0, kind))?.contains(&true)),
            None => is_of_kind(this.0, kind.0),
        }
    }

    fn finfo[this: DType]() -> ArrayValue {
        let limits = FloatLimits::of(this.0).ok_or_else(|| dtype::unsupported("finfo()", this.0, "; use iinfo()"))?;
        let (part, FloatLimits { epsilon, max, smallest_normal }) = (dtype::part_of(this.0), limits);
        let mut facts = vec![bits(part)?];
        for (name, value) in [("eps", epsilon), ("max", max), ("min", -max), ("smallest_normal", smallest_normal)] {
            facts.push((name, value.into_value()?));
        }
        Value::map(facts.into_iter().chain([("dtype", Case(part).into_value()?)])).map(ArrayValue)
    }

    fn iinfo[this: DType]() -> ArrayValue {
        let limits = dtype::integer_limits(this.0).ok_or_else(|| dtype::unsupported("iinfo()", this.0, ""))?;
        // PHP's own integers become floats past their range.
        let [min, max] = limits.map(|limit| i64::try_from(limit).map_or(Number::Float(limit as f64), Number::Int).into_value());
        Value::map([bits(this.0)?, ("max", max?), ("min", min?), ("dtype", this.into_value()?)]).map(ArrayValue)
    }
}
