//! An array as PHP's own functions meet it: cast, dumped, encoded as JSON, and serialized.

use super::arguments::{ArrayLike, Lengths, creation};
use super::{Made, NDArray, input, lists};
use crate::array::{CreateOptions, ElementwiseOp, Operand, Shape, dtype};
use crate::php::bridge::*;
use crate::types::{Invalid, Number, Scalar};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use std::rc::Rc;

const FORMAT_VERSION: i64 = 1;
/// A dump shows more elements as they are printed.
const MAX_DUMPED: usize = 1000;
const MAX_CAST: usize = 1 << 20;

impl NDArray {
    fn only_number(&self, target: &str) -> Result<Number> {
        if self.size() != 1 {
            let (name, shape) = (Self::NAME, &self.shape);
            let message = format!("An {name} must have one element to be cast to {target}, but its shape is {shape:?}");
            return Err(Invalid::value("", message).into());
        }
        Ok(self.item()?)
    }
}

impl Conversions for NDArray {
    fn to_int(&self) -> Result<i64> {
        match self.only_number("int")? {
            Number::Int(int) => Ok(int),
            Number::Bool(truth) => Ok(truth.into()),
            Number::Float(float) if (i64::MIN as f64..i64::MAX as f64).contains(&float) => Ok(float as i64),
            other => Err(Invalid::value("", format!("{other} is out of range for int")).into()),
        }
    }

    fn to_float(&self) -> Result<f64> {
        match self.only_number("float")? {
            Number::Int(bits) if self.dtype == Scalar::ULong => Ok(bits as u64 as f64),
            number => Ok(number.as_f64()),
        }
    }

    fn to_number(&self) -> Result<Number> {
        match self.only_number("a number")? {
            Number::Bool(truth) => Ok(Number::Int(truth.into())),
            Number::Int(..0) if self.dtype == Scalar::ULong => self.to_float().map(Number::Float),
            number => Ok(number),
        }
    }

    /// A mask has no one value. Any other array with axes is true as an object is, which tells it from null.
    fn to_bool(self: Rc<Self>) -> Result<bool> {
        if self.shape.is_empty() {
            let is_zero = |part| Ok::<_, Failure>(self.part(part)?.item()?.as_f64() == 0.0);
            return Ok(!is_zero(0)? || dtype::is_complex(self.dtype) && !is_zero(1)?);
        }
        if self.dtype == Scalar::Bool {
            let (name, shape) = (Self::NAME, &self.shape);
            let message =
                format!("An {name} of Bool with the shape {shape:?} is neither true nor false; use any() or all()");
            return Err(Invalid::value("", message).into());
        }
        Ok(true)
    }

    fn contents(self: Rc<Self>, purpose: Purpose) -> Result<Vec<(&'static str, Value)>> {
        let mut contents: Vec<_> = super::PROPERTIES.iter().map(|(name, _)| *name).zip(self.properties()?).collect();
        let most = if purpose == Purpose::Dump { MAX_DUMPED } else { MAX_CAST };
        match (purpose == Purpose::Export || self.size() <= most).then(|| lists::to(&self)) {
            Some(Ok(values)) => contents.push(("values", values)),
            Some(Err(failure)) if purpose == Purpose::Export || !matches!(failure, Failure::TooLarge(_)) => {
                return Err(failure);
            }
            _ => {
                contents.push(("values", self.to_text()?.into_value()?));
                if purpose == Purpose::Cast {
                    contents.push(("checksum", format!("{:016x}", self.checksum()?).into_value()?));
                }
            }
        }
        Ok(contents)
    }
}

fn to_base64(array: &NDArray) -> Result<Str> {
    let length = 4 * array.byte_size().div_ceil(3);
    check_headroom(length).map_err(|failure| failure.advising("save() streams an array of any size"))?;
    Str::new(BASE64.encode(array.download()?).as_bytes())
}

/// The shape and the type of a stored array.
fn stored_header(data: Array) -> Result<(Shape, CreateOptions)> {
    let field = |name: &'static str| data.get(name).ok_or_else(|| Invalid::value(name, "is missing"));
    let blame = |name| move |failure: Failure| failure.map_invalid(|invalid| invalid.of(name));
    let shape = field("shape")?.expect_array().and_then(Lengths::of).map_err(blame("shape"))?.0;
    let dtype = match Case::of(field("dtype")?) {
        Some(case) => case.0,
        None => field("dtype")?.expect_bytes().and_then(|name| Ok(dtype::named(name)?)).map_err(blame("dtype"))?,
    };
    Ok((shape, creation(Some(Case(dtype)), None)?))
}

fn restore(data: Array) -> Result<Rc<NDArray>> {
    let invalid = |part, problem: &str| Failure::from(Invalid::value(part, problem));
    match data.get("version").and_then(Val::int) {
        Some(FORMAT_VERSION) => {}
        Some(other) => {
            return Err(invalid("format", &format!("has version {other}, and this release reads {FORMAT_VERSION}")));
        }
        None => return Err(invalid("version", "is missing")),
    }
    let (shape, creation) = stored_header(data)?;
    let text = data.get("bytes").and_then(Val::bytes).ok_or_else(|| invalid("bytes", "are missing"))?;
    let bytes = BASE64.decode(text).map_err(|_| invalid("bytes", "are not in Base64"))?;
    Ok(creation.of_bytes(&shape, &bytes)?)
}

fn blame_data(failure: Failure) -> Failure {
    let Failure::Core(crate::cl::Error::Invalid(invalid)) = failure else { return failure };
    let Invalid { argument, message, .. } = *invalid;
    Failure::Exception(format!("Invalid serialization data for {} object: its {argument} {message}", NDArray::NAME))
}

callables! {
    METHODS, Throw;

    fn jsonSerialize[this: Rc<NDArray>]() -> Value {
        lists::for_json(&this)
    }

    fn __serialize[this: Rc<NDArray>]() -> ArrayValue {
        Value::map([
            ("version", FORMAT_VERSION.into_value()?),
            ("dtype", dtype::name(this.dtype).into_value()?),
            ("shape", Value::list(this.shape.iter().copied())?),
            // Queues and text columns would not take the bytes as they are.
            ("bytes", to_base64(&this)?.into_value()?),
        ])
        .map(ArrayValue)
    }

    fn __unserialize[this: Blank<NDArray>](data: Array) -> () {
        this.fill(restore(data).map_err(blame_data)?)
    }

    fn __set_state(properties: Array) -> Made {
        let (shape, creation) = stored_header(properties)?;
        let values = Value::list([properties.get("values").unwrap_or_default().to_value()])?;
        let lengths: Vec<_> = shape.iter().map(|length| *length as i64).collect();
        Ok(New(input::from(&creation, values.as_val(), None)?.reshape(&lengths)?))
    }

    fn equals[this: Rc<NDArray>](other: ArrayLike) -> bool {
        let other = other.operand(&this, "other")?;
        if *this.shape != *other.array().map_or(&[][..], |array| &array.shape) {
            return Ok(false);
        }
        Ok(NDArray::binary(ElementwiseOp::Equal, &Operand::Array(this), &other)?.is_all_true()?)
    }

    fn allclose[this: Rc<NDArray>](other: ArrayLike, rtol: f64 = 1e-5, atol: f64 = 1e-8) -> bool {
        Ok(this.is_close(&other.operand(&this, "other")?, [rtol, atol], false)?.is_all_true()?)
    }
}
