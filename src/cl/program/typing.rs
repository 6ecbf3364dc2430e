//! Holding what a caller says of a type against what the source says.

use super::kernel::Kernel;
use super::object::Program;
use super::questions::are_alike;
use super::signature::{Parameter, Role, without_tag};
use crate::cl::driver::{Error, Result};
use crate::types::{Invalid, Scalar, Type};
use std::collections::HashMap;
use std::rc::Rc;

/// What a caller says that a source's aliases stand for, by their names `without_tag`.
pub type StatedTypes = HashMap<String, Role>;

impl Program {
    /// Refuses a type that the source contradicts. Names that no parameter uses are passed over.
    pub fn check_stated_types(self: &Rc<Self>, types: &StatedTypes) -> Result<()> {
        for parameter in if types.is_empty() { Vec::new() } else { self.alias_uses()? } {
            let name = without_tag(parameter.base_name());
            let blame = |invalid: Invalid| invalid.within(format_args!("[\"{name}\"]")).of("types");
            types
                .get(name)
                .map_or(Ok(()), |stated| self.check_stated(&parameter, stated))
                .map_err(|e| e.map_invalid(blame))?;
        }
        Ok(())
    }

    fn check_stated(self: &Rc<Self>, parameter: &Parameter, stated: &Role) -> Result<()> {
        let Some(alias) = parameter.alias() else { return Ok(()) };
        let difference = match stated {
            Role::Value(ty) => self.difference(alias, ty, parameter.role == Role::Unknown)?,
            Role::Pointer(_) => None,
            handle => {
                let real = self.built_in_behind(alias)?.filter(|real| Role::named(real).as_ref() != Some(handle));
                real.map(|real| format!("is {real}"))
            }
        };
        difference
            .map_or(Ok(()), |how| Err(Error::value("type", format!("must agree with the source, where {alias} {how}"))))
    }

    /// How an alias differs from `ty`. Through a pointer, lanes and array lengths do not matter.
    fn difference(self: &Rc<Self>, alias: &str, ty: &Type, by_value: bool) -> Result<Option<String>> {
        // This goes first, since its probe answers the other question too.
        let record = Some(ty.innermost()).filter(|ty| matches!(ty, Type::Struct(_)));
        let layout = record.map(|record| self.layout_of(alias, Some(record))).transpose()?.flatten();
        let Some(real) = self.built_in_behind(alias)? else {
            if let Some(difference) = layout.and_then(|layout| layout.difference) {
                return Ok(Some(difference));
            }
            let whole = if by_value && record != Some(ty) { self.layout_of(alias, None)? } else { None };
            let size = whole.map(|whole| whole.size).filter(|size| *size != ty.size());
            return Ok(size.map(|size| format!("has {size} bytes, not {}", ty.size())));
        };
        let agrees = match Type::builtin(real) {
            Some(real @ Type::Number(scalar, _)) => {
                // A struct of three floats is no float3, which has the size of four.
                let is_whole = record.is_none_or(|record| record.size().is_multiple_of(real.size()));
                is_whole && ty.has_only(&|lane| are_alike(lane, scalar)) && (!by_value || ty.size() == real.size())
            }
            _ => false,
        };
        Ok((!agrees).then(|| format!("is {real}, not {ty}")))
    }
}

impl Kernel {
    /// What a parameter takes, by `types` that have been checked, and else by the compiler's word.
    pub fn role(&self, index: usize, types: &StatedTypes) -> Result<Role> {
        let parameter = &self.parameters[index];
        let stated = types.get(without_tag(parameter.base_name()));
        let real = match parameter.alias() {
            Some(alias) if stated.is_none() && parameter.role == Role::Unknown => {
                self.program.built_in_behind(alias)?
            }
            _ => None,
        };
        Ok(parameter.role_with(|_| stated.cloned().or_else(|| Role::named(real?))))
    }

    /// What a parameter takes, by a type that is stated for this one argument. `sized` says that the value is an int.
    pub fn role_stated(&self, index: usize, stated: Role, sized: bool) -> Result<Role> {
        let parameter = &self.parameters[index];
        let role = parameter.role_stated(stated.clone(), sized)?;
        self.program.check_stated(parameter, &stated).map(|()| role)
    }

    /// Refuses memory whose elements are not what the parameter points to. `pointee` is that of its role.
    #[inline]
    pub fn check_elements(&self, index: usize, pointee: Option<&Type>, element: &Type) -> Result<()> {
        match pointee {
            Some(pointee) if element.is_made_of(pointee) => Ok(()),
            Some(pointee) => {
                let is_of_doubles = matches!(element, Type::Number(Scalar::Double, _));
                let advice = if is_of_doubles { "; convert an array with astype() before toBuffer()" } else { "" };
                Err(unsuitable(format!("must hold {pointee} values, but it holds {element} values{advice}")))
            }
            None if self.suitable_elements.borrow()[index].as_ref() == Some(element) => Ok(()),
            None => self.check_elements_by_source(index, element),
        }
    }

    #[cold]
    fn check_elements_by_source(&self, index: usize, element: &Type) -> Result<()> {
        let are_bytes = matches!(element, Type::Number(Scalar::Char | Scalar::UChar, 1));
        if let Some(alias) = self.parameters[index].alias().filter(|_| !are_bytes)
            && let Some(how) = self.program.difference(alias, element, false)?
        {
            return Err(unsuitable(format!("must hold what the source declares, where {alias} {how}")));
        }
        self.suitable_elements.borrow_mut()[index] = Some(element.clone());
        Ok(())
    }

    /// `float` or `double`, if a parameter points to those or to vectors of them. `pointee` is that of its role.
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

    /// The size of what a pointer parameter points to.
    pub fn pointee_size(&self, index: usize) -> Result<usize> {
        let parameter = &self.parameters[index];
        let mut size = Type::builtin(parameter.base_name()).map(|ty| ty.size());
        if let Some(alias) = parameter.alias() {
            size = self.program.layout_of(alias, None)?.map(|layout| layout.size);
        }
        size.ok_or_else(|| Error::value("value", "must be a size in bytes, since that of an element is not known"))
    }
}

fn unsuitable(message: String) -> Error {
    Invalid { argument: "value", wrong_type: true, message }.into()
}
