//! typetag: the baselines' flat list, with a boxed trait object for each component.

use super::flat::{self, Held};
use super::plain::{AnyComponent, Body, Collider, Follow, Label, Motion};
use super::{Contender, Nodes};

pub fn contenders() -> [Contender<Nodes>; 2] {
    [
        flat::json::<Box<dyn Component>>("typetag-json", "typetag, serde_json"),
        flat::postcard::<Box<dyn Component>>("typetag-postcard", "typetag, postcard"),
    ]
}

#[typetag::serde]
trait Component {
    fn wrap(&self) -> AnyComponent;
}

macro_rules! components {
    ($($name:ident),*) => {
        $(
            #[typetag::serde]
            impl Component for $name {
                fn wrap(&self) -> AnyComponent {
                    AnyComponent::$name(self.clone())
                }
            }
        )*

        impl Held for Box<dyn Component> {
            fn hold(component: &AnyComponent) -> Self {
                match component.clone() {
                    $(AnyComponent::$name(component) => Box::new(component),)*
                }
            }

            fn to_enum(&self) -> AnyComponent {
                self.wrap()
            }
        }
    };
}

components!(Motion, Body, Collider, Follow, Label);
