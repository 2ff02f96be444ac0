//! Writes the setters of the public classes' properties, so that a property is declared in one place.
//!
//! ```ignore
//! #[with_setters]
//! #[derive(GodotClass)]
//! struct VineGrower {
//!     #[export(range = (0.1, 2.0, 0.01))]
//!     #[init(val = 1.0)]
//!     #[setter(clamp = 0.1..=2.0, then = wake)]
//!     density: f64,
//! }
//!
//! #[class_api]
//! impl VineGrower { /* as in #[godot_api] */ }
//! ```
//!
//! | Key | The setter |
//! |---|---|
//! | `clamp = MIN..=MAX` | Keeps a number in the range. NaN gives the default |
//! | `check = FUNCTION` | Stores `FUNCTION(value, default)` |
//! | `then = METHOD` | Calls `self.METHOD()` afterwards |
//! | `inside = FIELD` | For a `PhantomVar`: has a getter too, and gives `then` a changed copy of `self.FIELD` |

use proc_macro::TokenStream;
use proc_macro2::TokenStream as Tokens;
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Expr, Field, Ident, ItemImpl, ItemStruct, parse_macro_input, parse_quote};

/// Goes before `#[derive(GodotClass)]`.
#[proc_macro_attribute]
pub fn with_setters(_: TokenStream, item: TokenStream) -> TokenStream {
    let mut class = parse_macro_input!(item as ItemStruct);
    let setters: syn::Result<Tokens> = class.fields.iter_mut().map(setter).collect();
    let setters = setters.unwrap_or_else(syn::Error::into_compile_error);
    let (name, api) = (&class.ident, api_macro(&class.ident));
    // The bindings look for a setter only in a class's first `impl`, so `class_api` has to place them.
    quote! {
        #class
        macro_rules! #api {
            ($($items:tt)*) => { #[godot_api] impl #name { $($items)* #setters } };
        }
    }
    .into()
}

/// Takes the place of `#[godot_api]` on such a class's first `impl`, in the same file.
#[proc_macro_attribute]
pub fn class_api(_: TokenStream, item: TokenStream) -> TokenStream {
    let ItemImpl { self_ty, items, .. } = parse_macro_input!(item as ItemImpl);
    let api = api_macro(&self_ty);
    quote!(#api! { #(#items)* }).into()
}

fn api_macro(class: &impl ToTokens) -> Ident {
    format_ident!("api_of_{}", class.to_token_stream().to_string().to_lowercase())
}

/// Takes the field's `#[setter]` off, and gives the functions that it asks for.
fn setter(field: &mut Field) -> syn::Result<Tokens> {
    let position = |field: &Field, name| field.attrs.iter().position(|at| at.path().is_ident(name));
    let Some(attribute) = position(field, "setter").map(|at| field.attrs.remove(at)) else {
        return Ok(Tokens::new());
    };
    let [clamp, check, then, inside] = keys(&attribute, ["clamp", "check", "then", "inside"])?;
    if position(field, "var").is_none() {
        let getter = inside.as_ref().map(|_| quote!(get,));
        field.attrs.push(parse_quote!(#[var(#getter set)]));
    }
    let (name, kind) = (&field.ident, &field.ty);
    let [get, set] =
        ["get", "set"].map(|verb| format_ident!("{verb}_{}", quote!(#name).to_string()));
    if let Some(inside) = inside {
        let kind = phantom_type(kind)?;
        return Ok(quote! {
            #[func] fn #get(&self) -> #kind { self.#inside.#name }
            #[func] fn #set(&mut self, value: #kind) {
                let mut changed = self.#inside;
                changed.#name = value;
                self.#then(changed);
            }
        });
    }
    let default = match position(field, "init") {
        Some(at) => keys(&field.attrs[at], ["val"])?[0].to_token_stream(),
        None => quote!(Default::default()),
    };
    let value = match (clamp, check) {
        (Some(range), _) => quote!(crate::nodes::Clamped::clamped(value, #range, #default)),
        (_, Some(check)) => quote!(#check(value, #default)),
        _ => quote!(value),
    };
    let then = then.map(|method| quote!(self.#method();));
    Ok(quote!(#[func] fn #set(&mut self, value: #kind) { self.#name = #value; #then }))
}

fn keys<const N: usize>(attribute: &Attribute, names: [&str; N]) -> syn::Result<[Option<Expr>; N]> {
    let mut values = [const { None }; N];
    attribute.parse_nested_meta(|key| {
        let at = names.iter().position(|name| key.path.is_ident(name));
        let at = at.ok_or_else(|| key.error(format!("expected one of {names:?}")))?;
        values[at] = Some(key.value()?.parse()?);
        Ok(())
    })?;
    Ok(values)
}

/// The `T` of a `PhantomVar<T>`.
fn phantom_type(kind: &syn::Type) -> syn::Result<Tokens> {
    let last = syn::parse2::<syn::PathSegment>(kind.to_token_stream())?;
    match last.arguments {
        syn::PathArguments::AngleBracketed(inner) => Ok(inner.args.to_token_stream()),
        _ => Err(syn::Error::new_spanned(kind, "`inside` is for a PhantomVar")),
    }
}
