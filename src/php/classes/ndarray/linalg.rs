//! The class `OpenCL\Linalg`, whose static methods follow `numpy.linalg`.

use super::arguments::{IntOrList, Keyword, axis_list};
use super::array_like::ArrayLike;
use super::class::{DType, NDArray, object_list};
use super::products::ContractedAxes;
use crate::array::{MatrixNorm, Operand, ReduceOp, Vectors};
use crate::php::bridge::*;
use crate::types::Invalid;
use std::rc::Rc;

/// The marker of the class, which has no instances.
pub struct Linalg;

impl Class for Linalg {
    class!("Linalg", made by "its static methods");
}

impl From<&'static str> for MatrixNorm {
    /// This converts only the default of `$ord`, which is `"fro"`.
    fn from(_: &'static str) -> Self {
        Self::Frobenius
    }
}

/// The `$ord` of `matrixNorm()` has NumPy's values.
impl FromArg<'_> for MatrixNorm {
    const TYPE: PhpType = PhpType::STRING.or(PhpType::NUMBER);

    fn from_arg(arg: Arg) -> Result<Self> {
        let invalid = || {
            let given = arg.value().describe();
            Invalid::value("", format!("must be \"fro\", \"nuc\", or 1, 2, INF or their negatives, {given} given"))
        };
        let order = match arg.value().bytes() {
            Some(b"fro") => return Ok(Self::Frobenius),
            Some(b"nuc") => return Ok(Self::Singular(ReduceOp::Sum)),
            Some(_) => return Err(invalid().into()),
            None => f64::from_arg(arg)?,
        };
        let extreme = if order < 0.0 { ReduceOp::Min } else { ReduceOp::Max };
        match order.abs() {
            1.0 => Ok(Self::Sums(-2, extreme)),
            2.0 => Ok(Self::Singular(extreme)),
            f64::INFINITY => Ok(Self::Sums(-1, extreme)),
            _ => Err(invalid().into()),
        }
    }
}

/// Converts the two arguments `$x1` and `$x2`. A list takes its context and its dtype from the other one.
fn array_pair(x1: ArrayLike, x2: ArrayLike) -> Result<(Rc<NDArray>, Rc<NDArray>)> {
    let x1 = x1.to_array_among([&x2], "x1")?;
    let x2 = x2.to_array_like(&x1, "x2")?;
    Ok((x1, x2))
}

/// Converts the optional argument `$rtol`, in the context of `matrix`.
fn tolerance(rtol: Option<ArrayLike>, matrix: &NDArray) -> Result<Option<Operand>> {
    let Some(rtol) = rtol else { return Ok(None) };
    let rtol = rtol.to_array_on(matrix, "rtol")?;
    Ok(Some(Operand::Array(rtol)))
}

// These name the two flags of `Array::eigen`: the kind of matrix, and whether to compute the eigenvectors.
const HERMITIAN: bool = true;
const GENERAL: bool = false;
const WITH_VECTORS: bool = true;
const VALUES_ONLY: bool = false;

callables! {
    METHODS, Throw;

    fn solve(x1: ArrayLike, x2: ArrayLike) -> Object<NDArray> {
        let (a, b) = array_pair(x1, x2)?;
        Ok(Object(a.solve(&b)?))
    }

    fn lstsq(a: ArrayLike, b: ArrayLike, rtol: Option<ArrayLike> = null) -> Object<NDArray> {
        let a = a.to_array_among([&b], "a")?;
        let b = b.to_array_like(&a, "b")?;
        let rtol = tolerance(rtol, &a)?;
        Ok(Object(a.least_squares(&b, rtol.as_ref())?))
    }

    fn inv(x: ArrayLike) -> Object<NDArray> {
        let x = x.to_array("x")?;
        Ok(Object(x.inverse()?))
    }

    fn pinv(x: ArrayLike, rtol: Option<ArrayLike> = null) -> Object<NDArray> {
        let x = x.to_array("x")?;
        let rtol = tolerance(rtol, &x)?;
        Ok(Object(x.pseudo_inverse(rtol.as_ref())?))
    }

    fn det(x: ArrayLike) -> Object<NDArray> {
        let x = x.to_array("x")?;
        Ok(Object(x.determinant()?))
    }

    fn slogdet(x: ArrayLike) -> Vec<Object<NDArray>> {
        let x = x.to_array("x")?;
        Ok(object_list(x.log_determinant()?))
    }

    fn cholesky(x: ArrayLike, upper: bool = false) -> Object<NDArray> {
        let x = x.to_array("x")?;
        Ok(Object(x.cholesky(upper)?))
    }

    fn qr(x: ArrayLike, mode: Keyword = {"reduced"}) -> Vec<Object<NDArray>> {
        let x = x.to_array("x")?;
        let vectors = mode.choose("mode", [("reduced", Vectors::Reduced), ("complete", Vectors::All)])?;
        Ok(object_list(x.qr(vectors)?))
    }

    fn svd(x: ArrayLike, fullMatrices: bool = true) -> Vec<Object<NDArray>> {
        let x = x.to_array("x")?;
        let vectors = if fullMatrices { Vectors::All } else { Vectors::Reduced };
        Ok(object_list(x.svd(vectors)?))
    }

    fn svdvals(x: ArrayLike) -> Object<NDArray> {
        let x = x.to_array("x")?;
        let singular_values = x.svd(Vectors::None)?.remove(0);
        Ok(Object(singular_values))
    }

    fn eigh(x: ArrayLike) -> Vec<Object<NDArray>> {
        let x = x.to_array("x")?;
        Ok(object_list(x.eigen(HERMITIAN, WITH_VECTORS)?))
    }

    fn eigvalsh(x: ArrayLike) -> Object<NDArray> {
        let x = x.to_array("x")?;
        let eigenvalues = x.eigen(HERMITIAN, VALUES_ONLY)?.remove(0);
        Ok(Object(eigenvalues))
    }

    fn eig(x: ArrayLike) -> Vec<Object<NDArray>> {
        let x = x.to_array("x")?;
        Ok(object_list(x.eigen(GENERAL, WITH_VECTORS)?))
    }

    fn eigvals(x: ArrayLike) -> Object<NDArray> {
        let x = x.to_array("x")?;
        let eigenvalues = x.eigen(GENERAL, VALUES_ONLY)?.remove(0);
        Ok(Object(eigenvalues))
    }

    fn matrixRank(x: ArrayLike, rtol: Option<ArrayLike> = null) -> Object<NDArray> {
        let x = x.to_array("x")?;
        let rtol = tolerance(rtol, &x)?;
        Ok(Object(x.rank(rtol.as_ref())?))
    }

    fn matrixPower(x: ArrayLike, n: i64) -> Object<NDArray> {
        let x = x.to_array("x")?;
        Ok(Object(x.matrix_power(n)?))
    }

    fn matrixNorm(x: ArrayLike, keepdims: bool = false, ord: MatrixNorm = {"fro"}) -> Object<NDArray> {
        let x = x.to_array("x")?;
        Ok(Object(x.matrix_norm(ord, keepdims)?))
    }

    fn vectorNorm(
        x: ArrayLike,
        axis: Option<IntOrList> = null,
        keepdims: bool = false,
        ord: IntOrFloat = {2},
    ) -> Object<NDArray> {
        let x = x.to_array("x")?;
        Ok(Object(x.vector_norm(axis_list(&axis), keepdims, ord.0.as_f64())?))
    }

    fn diagonal(x: ArrayLike, offset: i64 = 0) -> Object<NDArray> {
        let x = x.to_array("x")?;
        Ok(Object(x.diagonal(offset)?))
    }

    fn trace(x: ArrayLike, offset: i64 = 0, dtype: Option<DType> = null) -> Object<NDArray> {
        let x = x.to_array("x")?;
        let dtype = dtype.map(|case| case.0);
        Ok(Object(x.trace(offset, dtype)?))
    }

    fn outer(x1: ArrayLike, x2: ArrayLike) -> Object<NDArray> {
        let (a, b) = array_pair(x1, x2)?;
        Ok(Object(a.outer(&b)?))
    }

    fn cross(x1: ArrayLike, x2: ArrayLike, axis: i64 = (-1)) -> Object<NDArray> {
        let (a, b) = array_pair(x1, x2)?;
        Ok(Object(a.cross(&b, axis)?))
    }

    fn matmul(x1: ArrayLike, x2: ArrayLike) -> Object<NDArray> {
        let (a, b) = array_pair(x1, x2)?;
        Ok(Object(a.matmul(&b, None, false)?))
    }

    fn matrixTranspose(x: ArrayLike) -> Object<NDArray> {
        let x = x.to_array("x")?;
        Ok(Object(x.matrix_transpose()?))
    }

    fn tensordot(x1: ArrayLike, x2: ArrayLike, axes: ContractedAxes = {2}) -> Object<NDArray> {
        let (a, b) = array_pair(x1, x2)?;
        Ok(Object(a.tensordot(&b, axes.as_slices())?))
    }

    fn vecdot(x1: ArrayLike, x2: ArrayLike, axis: i64 = (-1)) -> Object<NDArray> {
        let (a, b) = array_pair(x1, x2)?;
        Ok(Object(a.vecdot(&b, axis)?))
    }
}
