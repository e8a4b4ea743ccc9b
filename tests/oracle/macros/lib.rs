//! Procedural macros of each kind, and some that go wrong. Each notes its run in the file that MACRO_LOG names.

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};
use std::io::Write;

fn note(name: &str) {
    if let Ok(path) = std::env::var("MACRO_LOG") {
        let mut log = std::fs::OpenOptions::new().create(true).append(true).open(path).unwrap();
        writeln!(log, "{name}").unwrap();
    }
}

fn code(text: &str) -> TokenStream {
    text.parse().unwrap()
}

fn name_after(keyword: &str, item: &TokenStream) -> String {
    let mut words = item.clone().into_iter().map(|token| token.to_string());
    words.find(|word| word == keyword);
    words.next().unwrap()
}

/// The holder of the role that it names must sign.
#[proc_macro_attribute]
pub fn only(role: TokenStream, item: TokenStream) -> TokenStream {
    note("only");
    print!("A macro may print.");
    let mut tokens: Vec<TokenTree> = item.into_iter().collect();
    let Some(TokenTree::Group(body)) = tokens.pop() else { panic!("a function needs a body") };
    let mut statements = code(&format!("{role}::load(&env).require_auth();"));
    statements.extend(body.stream());
    let mut gated = Group::new(Delimiter::Brace, statements);
    gated.set_span(body.span());
    tokens.push(gated.into());
    tokens.into_iter().collect()
}

/// `load` and `save` for an address, under the struct's name.
#[proc_macro_derive(Role, attributes(tier))]
pub fn role(item: TokenStream) -> TokenStream {
    note("Role");
    let name = name_after("struct", &item);
    let tier = if item.to_string().contains("persistent") { "persistent" } else { "instance" };
    let key = format!("&soroban_sdk::symbol_short!(\"{name}\")");
    code(&format!(
        "impl {name} {{
            fn load(env: &Env) -> Address {{ env.storage().{tier}().get({key}).unwrap() }}
            fn save(env: &Env, who: &Address) {{ env.storage().{tier}().set({key}, who) }}
        }}"
    ))
}

/// Adds an entry point, which has a macro of its own.
#[proc_macro_derive(Replaceable)]
pub fn replaceable(item: TokenStream) -> TokenStream {
    note("Replaceable");
    code(&format!(
        "#[soroban_sdk::contractimpl]
        impl {} {{
            #[gates::only(Owner)]
            pub fn upgrade(env: Env, hash: soroban_sdk::BytesN<32>) {{ env.deployer().update_current_contract_wasm(hash) }}
        }}",
        name_after("struct", &item)
    ))
}

/// `announce!(topic value)`
#[proc_macro]
pub fn announce(input: TokenStream) -> TokenStream {
    note("announce");
    let words: Vec<String> = input.into_iter().map(|token| token.to_string()).collect();
    code(&format!("env.events().publish((soroban_sdk::symbol_short!(\"{}\"),), {})", words[0], words[1]))
}

/// Gives back what the compiler's own lexer makes of its input's text.
#[proc_macro_attribute]
pub fn relexed(_: TokenStream, item: TokenStream) -> TokenStream {
    code(&item.to_string())
}

#[proc_macro_attribute]
pub fn panics(_: TokenStream, _: TokenStream) -> TokenStream {
    panic!("no such role")
}

#[proc_macro_attribute]
pub fn refuses(_: TokenStream, _: TokenStream) -> TokenStream {
    code("compile_error!(\"name a role\");")
}

#[proc_macro_attribute]
pub fn hangs(_: TokenStream, _: TokenStream) -> TokenStream {
    loop {
        std::thread::park();
    }
}

#[proc_macro_attribute]
pub fn crashes(_: TokenStream, _: TokenStream) -> TokenStream {
    std::process::abort()
}

#[proc_macro_attribute]
pub fn repeats(_: TokenStream, item: TokenStream) -> TokenStream {
    code(&format!("#[gates::repeats] {item}"))
}
