//! The functions, and the class behind the closures that two of them return.

use super::super::ndarray::NDArray;
use super::tree::Tree;
use crate::array::{Tape, describe_shape};
use crate::php::bridge::*;
use crate::types::{Input, Invalid, Number};
use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;

/// The payload of an `OpenCL\Gradient`.
pub struct Gradient {
    /// It moves to the object's property, where the cycle collector sees it.
    function: Cell<Option<Value>>,
    argnums: Argnums,
    returns_value: bool,
}

impl Class for Gradient {
    class!("Gradient", made by "OpenCL\\grad()");

    fn properties(&self) -> Result<Vec<Value>> {
        Ok(Vec::from_iter(self.function.take()))
    }
}

pub fn register(startup: &Startup) {
    startup.class::<Gradient>(&[METHODS], &[("function", PhpType::class("Closure"))], &[]);
}

/// The positions of the arguments to differentiate. A list of them gives a list of gradients.
struct Argnums {
    positions: Vec<usize>,
    is_list: bool,
}

impl From<usize> for Argnums {
    fn from(position: usize) -> Self {
        Self { positions: vec![position], is_list: false }
    }
}

impl FromArg<'_> for Argnums {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::INT);

    fn from_arg(arg: Arg) -> Result<Self> {
        let Some(list) = arg.value().array() else { return usize::from_arg(arg).map(Self::from) };
        let positions: Vec<usize> = list.convert("", |_, position| position.expect_size())?;
        if positions.iter().collect::<HashSet<_>>().len() < positions.len().max(1) {
            return Err(Invalid::value("", "must name one argument or more, and none twice").into());
        }
        Ok(Self { positions, is_list: true })
    }
}

/// A `Closure`, as a result.
struct Closure(Value);

impl IntoValue for Closure {
    const TYPE: PhpType = PhpType::class("Closure");

    fn into_value(self) -> Result<Value> {
        Ok(self.0)
    }
}

fn closure_of(function: Callback, argnums: Argnums, returns_value: bool) -> Result<Closure> {
    let gradient = Object::of(Gradient { function: Cell::new(Some(function.0)), argnums, returns_value });
    call_function("Closure::fromCallable", &[gradient.into_value()?]).map(Closure)
}

/// A call of a script's function, with a tape on some of its arguments.
struct Trace {
    tape: Tape,
    /// The forms of those arguments, and all their arrays.
    trees: Vec<Tree>,
    watched: Vec<Rc<NDArray>>,
}

impl Trace {
    fn call(function: &Value, mut arguments: Vec<Value>, positions: &[usize]) -> Result<(Self, Value)> {
        let mut trace = Self { tape: Tape::open(), trees: Vec::new(), watched: Vec::new() };
        for &position in positions {
            let Some(argument) = arguments.get_mut(position) else {
                let message = format!("the gradient is for the argument at position {position}, which is not given");
                return Err(Invalid::value("", message).into());
            };
            let start = trace.watched.len();
            let tree =
                Tree::read(argument.as_value_ref(), &mut trace.watched, &|array| Ok(trace.tape.watch(&array)?));
            let tree = tree.map_err(|failure| failure.within(format!("the argument at position {position}")))?;
            *argument = tree.filled(&mut trace.watched[start..].iter().cloned())?;
            trace.trees.push(tree);
        }
        Ok((trace, function.call(&arguments)?))
    }

    /// Gives a gradient in the form of each watched argument. Each of the `seeds` is a result with its cotangent.
    fn gradients(self, seeds: Vec<[Rc<NDArray>; 2]>) -> Result<Vec<Value>> {
        let mut gradients = self.tape.gradients(seeds, &self.watched)?.into_iter();
        self.trees.iter().map(|tree| tree.filled(&mut gradients)).collect()
    }
}

/// Finds the loss in what a function returned: that itself, or the first of several values.
fn loss_in(returned: ValueRef) -> Result<Rc<NDArray>> {
    let first = returned.array().and_then(|values| values.values().next()).unwrap_or(returned);
    let Some(loss) = first.payload::<NDArray>().transpose()? else {
        let given = first.type_name();
        let message = format!(
            "the function must return its loss as an OpenCL\\NDArray, {given} returned; a PHP number has no gradient"
        );
        return Err(Invalid { wrong_type: true, ..Invalid::value("", message) }.into());
    };
    if loss.size() != 1 {
        let shape = describe_shape(&loss.shape);
        let message = format!(
            "the function must return a loss of one element, and its shape is {shape}; use sum(), mean() or vjp()"
        );
        return Err(Invalid::value("", message).into());
    }
    Ok(loss)
}

callables! {
    METHODS, Throw;

    fn __invoke[this: ValueRef](arguments: Variadic = []) -> Value {
        let gradient = this.expect_object::<Gradient>()?;
        let function = this.first_property::<Gradient>().ok_or(Failure::TypeMismatch)?;
        let (trace, returned) = Trace::call(&function, arguments.0, &gradient.argnums.positions)?;
        let loss = loss_in(returned.as_value_ref())?;
        let one = loss.filled_like(&loss.shape, Number::Int(1))?;
        let mut gradients = trace.gradients(vec![[loss, one]])?;
        let gradients = if gradient.argnums.is_list { Value::list(gradients)? } else { gradients.remove(0) };
        if gradient.returns_value { Value::list([returned, gradients]) } else { Ok(gradients) }
    }
}

callables! {
    FUNCTIONS, Throw;

    fn grad(f: Callback, argnums: Argnums = {0}) -> Closure {
        closure_of(f, argnums, false)
    }

    fn value_and_grad(f: Callback, argnums: Argnums = {0}) -> Closure {
        closure_of(f, argnums, true)
    }

    fn vjp(f: Callback, primals: Array, cotangents: Array) -> ArrayValue {
        let arguments: Vec<Value> = primals.values().map(ValueRef::to_value).collect();
        let positions: Vec<usize> = (0..arguments.len()).collect();
        let (trace, returned) = Trace::call(&f.0, arguments, &positions)?;

        let mut outputs = Vec::new();
        if returned.as_value_ref().number().is_some() {
            loss_in(returned.as_value_ref())?;
        }
        let tree = Tree::read(returned.as_value_ref(), &mut outputs, &Ok);
        let tree = tree.map_err(|failure| failure.within("the function's result"))?;
        let mut given = Vec::new();
        tree.read_matching(cotangents, &mut given).map_err(|failure| failure.for_argument("cotangents"))?;
        if given.len() != outputs.len() {
            let message = format!("must hold an array for each of the {} outputs, {} given", outputs.len(), given.len());
            return Err(Invalid::value("cotangents", message).into());
        }
        let gradients = trace.gradients(outputs.into_iter().zip(given).map(<[_; 2]>::from).collect())?;
        Value::list([returned, Value::list(gradients)?]).map(ArrayValue)
    }
}
