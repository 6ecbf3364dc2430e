//! Checks the types that a caller states, and the elements of its buffers, against what the source declares.

use super::kernel::Kernel;
use super::object::Program;
use super::probe_source::are_compatible;
use super::signature::{Parameter, ParameterKind, without_tag};
use crate::cl::driver::{Error, Result};
use crate::types::{Invalid, Scalar, Type};
use std::collections::HashMap;
use std::rc::Rc;

/// The types that a caller says a source's aliases stand for. The keys are the aliases' names `without_tag`.
pub type StatedTypes = HashMap<String, ParameterKind>;

impl Program {
    /// Fails if the source contradicts a stated type. Names that no parameter uses are ignored.
    pub fn check_stated_types(self: &Rc<Self>, types: &StatedTypes) -> Result<()> {
        if types.is_empty() {
            return Ok(());
        }
        for parameter in self.alias_uses()? {
            let name = without_tag(parameter.base_name());
            let Some(stated) = types.get(name) else { continue };
            if let Err(error) = self.check_stated(&parameter, stated) {
                return Err(error.map_invalid(|invalid| invalid.within(format_args!("[\"{name}\"]")).of("types")));
            }
        }
        Ok(())
    }

    /// Fails if the source contradicts the type that is stated for one parameter.
    fn check_stated(self: &Rc<Self>, parameter: &Parameter, stated: &ParameterKind) -> Result<()> {
        let Some(alias) = parameter.alias() else { return Ok(()) };
        let difference = match stated {
            ParameterKind::Value(ty) => {
                let by_value = parameter.role == ParameterKind::Unknown;
                self.difference(alias, ty, by_value)?
            }
            ParameterKind::Pointer(_) => None,
            handle => match self.built_in_behind(alias)? {
                Some(real) if ParameterKind::named(real).as_ref() != Some(handle) => Some(format!("is {real}")),
                _ => None,
            },
        };
        match difference {
            Some(how) => Err(Error::value("type", format!("must agree with the source, where {alias} {how}"))),
            None => Ok(()),
        }
    }

    /// Returns how an alias differs from `ty`, as words for an error message. Unless it is passed `by_value`, vector
    /// widths and array lengths do not matter.
    fn difference(self: &Rc<Self>, alias: &str, ty: &Type, by_value: bool) -> Result<Option<String>> {
        let element = ty.innermost();
        let is_struct = matches!(element, Type::Struct(_));
        // This goes first, since its probe also finds the built-in type behind the alias.
        let layout = if is_struct { self.layout_of(alias, Some(element))? } else { None };
        if let Some(real) = self.built_in_behind(alias)? {
            let agrees = can_stand_for_built_in(ty, real, by_value);
            return Ok(if agrees { None } else { Some(format!("is {real}, not {ty}")) });
        }
        if let Some(difference) = layout.and_then(|layout| layout.difference) {
            return Ok(Some(difference));
        }
        // The layout has compared a struct's size already, but not that of an array or a number.
        let needs_size_check = by_value && !matches!(ty, Type::Struct(_));
        if needs_size_check
            && let Some(whole) = self.layout_of(alias, None)?
            && whole.size != ty.size()
        {
            return Ok(Some(format!("has {} bytes, not {}", whole.size, ty.size())));
        }
        Ok(None)
    }
}

/// Returns whether values of `ty` can be passed where the source has the built-in type `real`.
fn can_stand_for_built_in(ty: &Type, real: &str, by_value: bool) -> bool {
    let Some(real @ Type::Number(scalar, _)) = Type::builtin(real) else { return false };
    let element = ty.innermost();
    // A struct of three floats is no float3, which has the size of four.
    if matches!(element, Type::Struct(_)) && !element.size().is_multiple_of(real.size()) {
        return false;
    }
    if by_value && ty.size() != real.size() {
        return false;
    }
    ty.has_only(&|stated| are_compatible(stated, scalar))
}

impl Kernel {
    /// Returns what a parameter takes. An alias is resolved by `types`, which have been checked, or else by a probe.
    pub fn role(&self, index: usize, types: &StatedTypes) -> Result<ParameterKind> {
        let parameter = &self.parameters[index];
        let stated = types.get(without_tag(parameter.base_name()));
        if let Some(stated) = stated {
            return Ok(parameter.role_with(|_| Some(stated.clone())));
        }
        let real = match parameter.alias() {
            Some(alias) if parameter.role == ParameterKind::Unknown => self.program.built_in_behind(alias)?,
            _ => None,
        };
        Ok(parameter.role_with(|_| real.and_then(ParameterKind::named)))
    }

    /// Returns what a parameter takes, given a type that is stated for this one argument. `is_int` says that the value
    /// is an int.
    pub fn role_stated(&self, index: usize, stated: ParameterKind, is_int: bool) -> Result<ParameterKind> {
        let parameter = &self.parameters[index];
        let role = parameter.role_stated(stated.clone(), is_int)?;
        self.program.check_stated(parameter, &stated)?;
        Ok(role)
    }

    /// Fails if memory holds elements other than those that the parameter points to. `pointee` is that of its role.
    #[inline]
    pub fn check_elements(&self, index: usize, pointee: Option<&Type>, element: &Type) -> Result<()> {
        match pointee {
            Some(pointee) if element.is_made_of(pointee) => Ok(()),
            Some(pointee) => {
                let is_of_doubles = matches!(element, Type::Number(Scalar::Double, _));
                let advice = if is_of_doubles { "; convert an array with astype() before toBuffer()" } else { "" };
                Err(wrong_elements(format!("must hold {pointee} values, but it holds {element} values{advice}")))
            }
            None if self.suitable_elements.borrow()[index].as_ref() == Some(element) => Ok(()),
            None => self.check_elements_by_source(index, element),
        }
    }

    /// Checks the elements for a parameter that points to an alias, and remembers a type that suits it. Bytes suit any.
    #[cold]
    fn check_elements_by_source(&self, index: usize, element: &Type) -> Result<()> {
        let are_bytes = matches!(element, Type::Number(Scalar::Char | Scalar::UChar, 1));
        if !are_bytes
            && let Some(alias) = self.parameters[index].alias()
            && let Some(how) = self.program.difference(alias, element, false)?
        {
            return Err(wrong_elements(format!("must hold what the source declares, where {alias} {how}")));
        }
        self.suitable_elements.borrow_mut()[index] = Some(element.clone());
        Ok(())
    }

    /// Returns `float` or `double` if the parameter points to those or to vectors of them. `pointee` is that of its
    /// role.
    pub fn float_pointee(&self, index: usize, pointee: Option<&Type>) -> Result<Option<Scalar>> {
        let resolved = match (pointee, self.parameters[index].alias()) {
            (None, Some(alias)) => self.program.built_in_behind(alias)?.and_then(Type::builtin),
            _ => pointee.cloned(),
        };
        Ok(match resolved.as_ref().map(Type::innermost) {
            Some(Type::Number(float @ (Scalar::Float | Scalar::Double), _)) => Some(*float),
            _ => None,
        })
    }

    /// Returns the size in bytes of what a pointer parameter points to.
    pub fn pointee_size(&self, index: usize) -> Result<usize> {
        let parameter = &self.parameters[index];
        let size = match parameter.alias() {
            Some(alias) => self.program.layout_of(alias, None)?.map(|layout| layout.size),
            None => Type::builtin(parameter.base_name()).map(|ty| ty.size()),
        };
        size.ok_or_else(|| Error::value("value", "must be a size in bytes, since that of an element is not known"))
    }
}

/// Returns the type error for memory with the wrong elements.
fn wrong_elements(message: String) -> Error {
    Invalid { argument: "value", wrong_type: true, message }.into()
}
