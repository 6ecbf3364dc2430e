//! `map()`: a script's OpenCL C expression as one more element-wise op.

use super::expression::{check_expression, is_separator, without_float_suffixes};
use super::operand::Operand;
use crate::array::backend::Key;
use crate::array::backend::opencl::{check_builds, target_of};
use crate::array::exec::MAX_LONE_EXPRESSION;
use crate::array::ir::{Array, Custom, Function, dtype};
use crate::cl::{Error, Result};
use crate::runtime::{Lru, Session};
use crate::types::{Number, Scalar, check_identifier};
use std::cell::RefCell;
use std::rc::Rc;

const MAX_OPERANDS: usize = 16;
const MAX_CACHED_ANSWERS: usize = 512;

thread_local! {
    /// The answers of `Custom::gives_floats`, each of which has cost a wait for the device.
    static GIVES_FLOATS: RefCell<Lru<Rc<Custom>, bool>> = RefCell::default();
}

impl Array {
    /// Applies an expression of the named operands to each of their elements.
    pub fn map(expression: &[u8], operands: &[(&[u8], Operand)], dtype: Option<Scalar>) -> Result<Rc<Self>> {
        let expression = check_expression(expression)?;
        let values: Vec<&Operand> = operands.iter().map(|(_, operand)| operand).collect();
        let session = match values.iter().find_map(|value| value.array()) {
            Some(array) if values.len() <= MAX_OPERANDS => &array.session,
            _ => {
                let message = format!("must hold at least one NDArray, and at most {MAX_OPERANDS} values");
                return Err(Error::value("operands", message));
            }
        };
        let common = Operand::common_type(&values);
        let mut arrays = Vec::new();
        let mut parameters = Vec::new();
        for (name, operand) in operands {
            // Floats all get one type, since `fmax()` of a float and a double would match no overload.
            let parameter_type = match operand.array() {
                Some(array) if !dtype::is_float(array.dtype) => array.dtype,
                _ => common,
            };
            arrays.push(operand.typed(session, parameter_type)?);
            let name = check_identifier("operands", name).map_err(|invalid| invalid.within("key"))?;
            parameters.push((name, parameter_type));
        }

        let mut custom = Custom::new(expression, parameters, dtype.unwrap_or(common));
        for used in [common, custom.result] {
            if dtype::is_complex(used) {
                return Err(dtype::unsupported("an expression", used, "; use real() and imag()"));
            }
        }
        session.open_for_expression()?;
        for used in custom.parameters.iter().map(|(_, dtype)| *dtype).chain([custom.result]) {
            check_device_has(session, used)?;
        }
        if dtype.is_none() && !dtype::is_float(common) && custom.gives_floats(session)? {
            custom.result = dtype::elementwise_float(&[common]);
            check_device_has(session, custom.result)?;
        }
        let custom = Rc::new(custom);
        let result = apply_custom(custom.clone(), &arrays)?;
        result.check_expression_builds(&custom)?;
        Ok(result)
    }

    /// Builds the expression that this array waits for, so that a mistake is this call's error and not a later one's.
    /// Computing the array does that with no second program, so it is done unless the array is empty or very large.
    fn check_expression_builds(&self, custom: &Rc<Custom>) -> Result<()> {
        let key = Key::of(("expression", custom));
        let device = self.session.opencl();
        if device.has_accepted(key.bytes()) {
            return Ok(());
        }
        if !(1..=MAX_LONE_EXPRESSION).contains(&self.byte_size()) {
            check_builds(&self.session, custom)?;
        } else if let Err(error) = self.evaluate() {
            // By itself the expression gives a log that a script's author can read.
            check_builds(&self.session, custom)?;
            return Err(error);
        }
        device.accept(key.bytes());
        Ok(())
    }
}

/// Fails for doubles on a device that has none. The host computes those, but it runs no expression.
fn check_device_has(session: &Session, dtype: Scalar) -> Result<()> {
    if target_of(session).supports_type(dtype) {
        return Ok(());
    }
    let error = session.opencl().device().unsupported("clBuildProgram", "Float64 (cl_khr_fp64)");
    Err(error.map_failure(|failure| failure.detail += "; give the expression Float32 values with astype()"))
}

impl Custom {
    /// Among doubles a literal such as `0.5f` loses its suffix, since `max(x, 0.5f)` would match no overload.
    pub(in crate::array) fn new(expression: String, parameters: Vec<(String, Scalar)>, result: Scalar) -> Self {
        let floats: Vec<Scalar> =
            parameters.iter().map(|(_, dtype)| *dtype).filter(|dtype| dtype::is_float(*dtype)).collect();
        let are_doubles = !floats.is_empty() && floats.iter().all(|dtype| *dtype == Scalar::Double);
        let expression = if are_doubles { without_float_suffixes(&expression) } else { expression };
        Self { expression, parameters, result }
    }

    /// Whether C gives an expression of integers a floating type, as it does `cents * 1.19`.
    fn gives_floats(&self, session: &Rc<Session>) -> Result<bool> {
        let is_parameter = |word: &str| self.parameters.iter().any(|(name, _)| name == word);
        let is_integer = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
        if self.expression.split(is_separator).all(|word| is_parameter(word) || is_integer(word)) {
            return Ok(false);
        }
        // The device is asked. The conditional has the expression's type, and only a float keeps half of 1.
        let expression = format!("(1 ? 1 : ({})) / 2", self.expression);
        let question = Rc::new(Self { expression, parameters: self.parameters.clone(), result: Scalar::Bool });
        if let Some(answer) = GIVES_FLOATS.with_borrow_mut(|answers| answers.get(&question)) {
            return Ok(answer);
        }
        let mut ones = Vec::new();
        for (_, dtype) in &self.parameters {
            ones.push(Array::constant(session, *dtype, &[], Number::Int(1))?);
        }
        let answer = match apply_custom(question.clone(), &ones)?.only_integer() {
            Ok(half_of_one) => half_of_one != 0,
            Err(error) => return check_builds(session, self).and(Err(error)),
        };
        GIVES_FLOATS.with_borrow_mut(|answers| answers.insert(question, answer, 1, MAX_CACHED_ANSWERS));
        Ok(answer)
    }
}

fn apply_custom(custom: Rc<Custom>, operands: &[Rc<Array>]) -> Result<Rc<Array>> {
    let result = custom.result;
    let operands: Vec<_> = operands.iter().collect();
    Array::apply(Function::Custom(custom), result, &operands)
}
