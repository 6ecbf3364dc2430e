//! The methods that change an array's shape, order or type.

use super::arguments::{ArrayLike, Ints};
use super::{DType, Made, NDArray};
use crate::array::{Index, Maker, Operand};
use crate::php::bridge::*;
use std::rc::Rc;

fn all(arrays: Array) -> Result<Vec<Rc<NDArray>>> {
    arrays.convert("arrays", |_, value| value.expect_object())
}

callables! {
    METHODS, Throw;

    fn reshape[this: Rc<NDArray>](shape: Ints) -> Made {
        Ok(New(this.reshape(&shape.0)?))
    }

    fn transpose[this: Rc<NDArray>](axes: Option<Ints> = null) -> Made {
        Ok(New(this.transpose(axes.as_ref().map(|axes| &axes.0[..]))?))
    }

    fn take[this: Rc<NDArray>](indices: ArrayLike, axis: Option<i64> = null) -> Made {
        Ok(New(this.take(&indices.array(&this, "indices")?, axis)?))
    }

    fn with[this: Rc<NDArray>](index: Index, value: ArrayLike) -> Made {
        let value = match value.0.array() {
            Some(_) => {
                let maker = Maker { session: this.session.clone(), dtype: Some(this.dtype) };
                Operand::Array(super::input::from(&maker, value.0, None).map_err(|f| f.map_invalid(|i| i.of("value")))?)
            }
            None => value.operand(&this, "value")?,
        };
        Ok(New(this.with(&index, &value)?))
    }

    fn concat(arrays: Array, axis: i64 = 0) -> Made {
        Ok(New(NDArray::concat(&all(arrays)?, axis)?))
    }

    fn stack(arrays: Array, axis: i64 = 0) -> Made {
        Ok(New(NDArray::stack(&all(arrays)?, axis)?))
    }

    fn astype[this: Rc<NDArray>](dtype: DType) -> Made {
        Ok(New(this.astype(dtype.0)?))
    }

    fn sort[this: Rc<NDArray>](axis: i64 = (-1), descending: bool = false) -> Made {
        Ok(New(this.sort(axis, descending)?))
    }

    fn argsort[this: Rc<NDArray>](axis: i64 = (-1), descending: bool = false) -> Made {
        Ok(New(this.argsort(axis, descending)?))
    }

    fn topk[this: Rc<NDArray>](k: usize, axis: i64 = (-1)) -> Vec<Made> {
        Ok(this.topk(k, axis)?.map(New).into())
    }
}
