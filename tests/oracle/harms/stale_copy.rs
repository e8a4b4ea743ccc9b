/// The visit is not counted.
pub fn harm() -> bool {
    let env = world();
    let (id, who) = (env.register(Example, ()), someone(&env));
    set_persistent(&env, &id, Key::Member(who.clone()), Member { visits: 0, level: 0 });
    ExampleClient::new(&env, &id).climb(&who);
    persistent::<Member>(&env, &id, Key::Member(who)).unwrap().visits == 0
}
