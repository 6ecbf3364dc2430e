//! `OpenCL\Linalg`.

use super::arguments::{ArrayLike, OneOrMore, Word, listed};
use super::products::Contracted;
use super::{DType, Made, NDArray, list};
use crate::array::{MatrixNorm, Operand, Reduction, Vectors};
use crate::php::bridge::*;
use crate::types::Invalid;
use std::rc::Rc;

pub struct Linalg;

impl Class for Linalg {
    class!("Linalg", made by "its static methods");
}

impl From<&'static str> for MatrixNorm {
    /// For the default.
    fn from(_: &'static str) -> Self {
        Self::Frobenius
    }
}

impl FromArg<'_> for MatrixNorm {
    const TYPE: PhpType = PhpType::STRING.or(PhpType::NUMBER);

    fn from_arg(arg: Arg) -> Result<Self> {
        let refuse = || {
            Invalid::value(
                "",
                format!("must be \"fro\", \"nuc\", or 1, 2, INF or their negatives, {} given", arg.val().describe()),
            )
        };
        let order = match arg.val().bytes() {
            Some(b"fro") => return Ok(Self::Frobenius),
            Some(b"nuc") => return Ok(Self::Singular(Reduction::Sum)),
            Some(_) => return Err(refuse().into()),
            None => f64::from_arg(arg)?,
        };
        let extreme = if order < 0.0 { Reduction::Min } else { Reduction::Max };
        match order.abs() {
            1.0 => Ok(Self::Sums(-2, extreme)),
            2.0 => Ok(Self::Singular(extreme)),
            f64::INFINITY => Ok(Self::Sums(-1, extreme)),
            _ => Err(refuse().into()),
        }
    }
}

/// A list goes to the other one's device.
fn both(a: ArrayLike, b: ArrayLike, names: [&'static str; 2]) -> Result<(Rc<NDArray>, Rc<NDArray>)> {
    let first = a.among([&b], names[0])?;
    b.values(&first, names[1]).map(|second| (first, second))
}

const PAIR: [&str; 2] = ["x1", "x2"];

fn tolerance(given: Option<ArrayLike>, beside: &NDArray) -> Result<Option<Operand>> {
    given.map(|given| given.array(beside, "rtol").map(Operand::Array)).transpose()
}

callables! {
    METHODS, Throw;

    fn solve(x1: ArrayLike, x2: ArrayLike) -> Made {
        both(x1, x2, PAIR).and_then(|(a, b)| Ok(New(a.solve(&b)?)))
    }

    fn lstsq(a: ArrayLike, b: ArrayLike, rtol: Option<ArrayLike> = null) -> Made {
        both(a, b, ["a", "b"]).and_then(|(a, b)| Ok(New(a.least_squares(&b, tolerance(rtol, &a)?.as_ref())?)))
    }

    fn inv(x: ArrayLike) -> Made {
        Ok(New(x.alone("x")?.inverse()?))
    }

    fn pinv(x: ArrayLike, rtol: Option<ArrayLike> = null) -> Made {
        x.alone("x").and_then(|x| Ok(New(x.pseudo_inverse(tolerance(rtol, &x)?.as_ref())?)))
    }

    fn det(x: ArrayLike) -> Made {
        Ok(New(x.alone("x")?.determinant()?))
    }

    fn slogdet(x: ArrayLike) -> Vec<Made> {
        Ok(list(x.alone("x")?.log_determinant()?))
    }

    fn cholesky(x: ArrayLike, upper: bool = false) -> Made {
        Ok(New(x.alone("x")?.cholesky(upper)?))
    }

    fn qr(x: ArrayLike, mode: Word = {"reduced"}) -> Vec<Made> {
        Ok(list(x.alone("x")?.qr(mode.among("mode", [("reduced", Vectors::Reduced), ("complete", Vectors::All)])?)?))
    }

    fn svd(x: ArrayLike, fullMatrices: bool = true) -> Vec<Made> {
        Ok(list(x.alone("x")?.svd(if fullMatrices { Vectors::All } else { Vectors::Reduced })?))
    }

    fn svdvals(x: ArrayLike) -> Made {
        Ok(New(x.alone("x")?.svd(Vectors::None)?.remove(0)))
    }

    fn eigh(x: ArrayLike) -> Vec<Made> {
        Ok(list(x.alone("x")?.eigen(true, true)?))
    }

    fn eigvalsh(x: ArrayLike) -> Made {
        Ok(New(x.alone("x")?.eigen(true, false)?.remove(0)))
    }

    fn eig(x: ArrayLike) -> Vec<Made> {
        Ok(list(x.alone("x")?.eigen(false, true)?))
    }

    fn eigvals(x: ArrayLike) -> Made {
        Ok(New(x.alone("x")?.eigen(false, false)?.remove(0)))
    }

    fn matrixRank(x: ArrayLike, rtol: Option<ArrayLike> = null) -> Made {
        x.alone("x").and_then(|x| Ok(New(x.rank(tolerance(rtol, &x)?.as_ref())?)))
    }

    fn matrixPower(x: ArrayLike, n: i64) -> Made {
        Ok(New(x.alone("x")?.matrix_power(n)?))
    }

    fn matrixNorm(x: ArrayLike, keepdims: bool = false, ord: MatrixNorm = {"fro"}) -> Made {
        Ok(New(x.alone("x")?.matrix_norm(ord, keepdims)?))
    }

    fn vectorNorm(x: ArrayLike, axis: Option<OneOrMore> = null, keepdims: bool = false, ord: Real = {2}) -> Made {
        Ok(New(x.alone("x")?.vector_norm(listed(&axis), keepdims, ord.0.as_f64())?))
    }

    fn diagonal(x: ArrayLike, offset: i64 = 0) -> Made {
        Ok(New(x.alone("x")?.diagonal(offset)?))
    }

    fn trace(x: ArrayLike, offset: i64 = 0, dtype: Option<DType> = null) -> Made {
        Ok(New(x.alone("x")?.trace(offset, dtype.map(|case| case.0))?))
    }

    fn outer(x1: ArrayLike, x2: ArrayLike) -> Made {
        both(x1, x2, PAIR).and_then(|(a, b)| Ok(New(a.outer(&b)?)))
    }

    fn cross(x1: ArrayLike, x2: ArrayLike, axis: i64 = (-1)) -> Made {
        both(x1, x2, PAIR).and_then(|(a, b)| Ok(New(a.cross(&b, axis)?)))
    }

    fn matmul(x1: ArrayLike, x2: ArrayLike) -> Made {
        both(x1, x2, PAIR).and_then(|(a, b)| Ok(New(a.matmul(&b, None, false)?)))
    }

    fn matrixTranspose(x: ArrayLike) -> Made {
        Ok(New(x.alone("x")?.matrix_transpose()?))
    }

    fn tensordot(x1: ArrayLike, x2: ArrayLike, axes: Contracted = {2}) -> Made {
        both(x1, x2, PAIR).and_then(|(a, b)| Ok(New(a.tensordot(&b, [&axes.0[0], &axes.0[1]])?)))
    }

    fn vecdot(x1: ArrayLike, x2: ArrayLike, axis: i64 = (-1)) -> Made {
        both(x1, x2, PAIR).and_then(|(a, b)| Ok(New(a.vecdot(&b, axis)?)))
    }
}
