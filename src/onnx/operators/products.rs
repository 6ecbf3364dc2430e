//! Products of matrices.

use super::prelude::*;

pub const OPERATORS: &[Operator] = &[
    Operator("Det", 1..=1, 1, |_| formula(|x, _| Ok(x.determinant()?))),
    Operator("Einsum", 1..=MANY, 1, einsum),
    Operator("Gemm", 2..=3, 1, gemm),
    Operator("GroupedMatMul", 3..=4, 1, grouped_matmul),
    Operator("MatMul", 2..=2, 1, |_| like_first(|a, inputs| Ok(a.matmul(inputs.tensor(1)?, None, false)?))),
];

fn transposed_if(is_transposed: bool, x: &Tensor) -> Result<Tensor> {
    Ok(if is_transposed && x.shape.len() > 1 { x.matrix_transpose()? } else { x.clone() })
}

fn scaled(x: &Tensor, factor: f64) -> Result<Tensor> {
    Ok(if factor == 1.0 { x.clone() } else { x.mul(factor)? })
}

fn gemm(node: &Node) -> Result<Function> {
    let alpha = node.float("alpha", 1.0)?;
    let beta = node.float("beta", 1.0)?;
    let is_a_transposed = node.flag("transA", false)?;
    let is_b_transposed = node.flag("transB", false)?;
    like_first(move |a, inputs| {
        let a = transposed_if(is_a_transposed, a)?;
        let b = transposed_if(is_b_transposed, inputs.tensor(1)?)?;
        let sums = dtype::is_short_float(a.dtype).then_some(Scalar::Float);
        let product = scaled(&a.matmul(&b, sums, false)?, alpha)?;
        match inputs.optional(2)?.filter(|_| beta != 0.0) {
            Some(c) => Ok(product.add(scaled(c, beta)?)?),
            None => Ok(product),
        }
    })
}

fn einsum(node: &Node) -> Result<Function> {
    let equation = required("equation", node.string("equation")?)?.to_vec();
    like_first(move |_, inputs| Ok(Array::einsum(&equation, &inputs.tensors()?)?))
}

/// Multiplies each row by the matrices that its indices pick.
fn grouped_matmul(node: &Node) -> Result<Function> {
    let is_transposed = node.flag("transB", false)?;
    formula(move |rows, inputs| {
        let groups = inputs.tensor(2)?;
        let matrices = transposed_if(is_transposed, inputs.tensor(1)?)?.take(groups, Some(0))?;
        let products = rows.expand_dims(&[1, 2])?.matmul(&matrices, None, false)?.at(2, 0)?;
        match inputs.optional(3)? {
            Some(biases) => Ok(products.add(biases.take(groups, Some(0))?)?),
            None => Ok(products),
        }
    })
}
