//! Events and listeners of handle classes.
//!
//! The event data and the listener are `classdef` files, because users inherit from the first and
//! set the properties of the second.

use std::cell::Cell;

use super::Host;
use super::prelude::*;
use crate::value::{Instance, Listener, Object, PropertyInfo, Selector, Subscription};

pub const SOURCES: &[(&str, &str)] = &[
    ("event.EventData", include_str!("EventData.m")),
    ("event.PropertyEvent", include_str!("PropertyEvent.m")),
    ("event.listener", include_str!("listener.m")),
];

builtins!(
    /// `h = addlistener (source, event, callback)`,
    /// `h = addlistener (source, properties, 'PostSet', callback)`, `h = listener (...)`
    ///
    /// Calls `callback (source, data)` at each `notify` of the event, or around each assignment to
    /// a `SetObservable` property (`'PreSet'`, `'PostSet'`). One from `addlistener` lasts as long
    /// as its source, and one from `listener` as long as `h`. `delete (h)` ends either.
    ///
    /// >> try, addlistener (1, 'Changed', @disp); catch e, disp (e.message), end
    /// addlistener: the source must be one object of a handle class
    #[names("addlistener", "listener")]
    fn addlistener(cx: &mut Context, source: &Value, rest: &[Value]) -> Result<Option<Value>> {
        let (source, instance) = event_source(cx.name, source)?;
        let (event, topics, callback) = match rest {
            [event, callback] => (event, vec![declared_event(cx.name, source, event)?], callback),
            [properties, event, callback] => {
                (event, property_topics(cx.name, source, properties, event)?, callback)
            }
            _ => return Err(invalid_call()),
        };
        if !matches!(callback, Value::Function(_)) {
            bail!("{}: the callback must be a function handle", cx.name);
        }
        let handle = create(&mut **cx, "event.listener")?;
        set(&handle, "Callback", callback.clone());
        set(&handle, "EventName", event.clone());
        let listener = match cx.name {
            "listener" => Listener::Borrowed(Rc::downgrade(&handle)),
            _ => Listener::Owned(Value::Object(handle.clone())),
        };
        let is_running = Rc::new(Cell::new(false));
        instance.subscriptions.borrow_mut().push(Subscription { topics, listener, is_running });
        let handle = Value::Object(handle);
        Object::note_store(source, &handle);
        Ok((cx.nargout > 0).then_some(handle))
    }

    /// `notify (source, event)`, `notify (source, event, data)`
    ///
    /// Calls the listeners of an event that the source's class declares, the newest first. `data`
    /// is an object of a class that inherits from `event.EventData`. An error in a callback becomes
    /// a warning.
    ///
    /// >> try, notify (1, 'Changed'); catch e, disp (e.message), end
    /// notify: the source must be one object of a handle class
    fn notify(cx: &mut Context, source: &Value, event: &Value, data: Option<&Value>) -> Result<()> {
        let (object, _) = event_source("notify", source)?;
        let topic = declared_event("notify", object, event)?;
        let data = match data {
            None => create(&mut **cx, "event.EventData")?,
            Some(Value::Object(data)) if data.class.is_a("event.EventData") => data.clone(),
            Some(_) => bail!("notify: the data must inherit from event.EventData"),
        };
        set(&data, "Source", source.clone());
        set(&data, "EventName", event.clone());
        call_listeners(&mut **cx, object, &topic, &[source.clone(), Value::Object(data)])
    }
);

/// Sends `PreSet` or `PostSet` for an observable property.
pub fn notify_property(
    host: &mut dyn Host,
    object: &Rc<Object>,
    property: &PropertyInfo,
    event: &str,
) -> Result<()> {
    let topic = format!("{}.{event}", property.name);
    if subscribers(object, &topic).is_empty() {
        return Ok(());
    }
    let source = meta_property(host, object, property)?;
    let data = create(host, "event.PropertyEvent")?;
    set(&data, "Source", source.clone());
    set(&data, "EventName", event.into());
    set(&data, "AffectedObject", Value::Object(object.clone()));
    call_listeners(host, object, &topic, &[source, Value::Object(data)])
}

/// The `meta.property` that describes a property of the object.
fn meta_property(
    host: &mut dyn Host,
    object: &Rc<Object>,
    property: &PropertyInfo,
) -> Result<Value> {
    let class = host.call_builtin("metaclass", &[Value::Object(object.clone())], 1)?;
    let class = class.first().and_then(Value::as_object).ok_or_else(invalid_call)?;
    let list = class.data.get(Selector::Field("PropertyList"))?.unwrap_or_default();
    let position = object.class.properties.iter().position(|own| own.name == property.name);
    Ok(position.and_then(|at| list.as_cell()?.as_slice().get(at).cloned()).unwrap_or_default())
}

fn call_listeners(host: &mut dyn Host, source: &Object, topic: &str, args: &[Value]) -> Result<()> {
    for Subscription { listener, is_running, .. } in subscribers(source, topic) {
        // An earlier callback may have deleted this listener.
        let Some(listener) = listener.live() else { continue };
        if !get(&listener, "Enabled").is_true()?
            || (is_running.get() && !get(&listener, "Recursive").is_true()?)
        {
            continue;
        }
        let was_running = is_running.replace(true);
        let outcome = host.call_catching(&get(&listener, "Callback"), args, 0);
        is_running.set(was_running);
        match outcome {
            Err(error) if error.is_catchable() => {
                let message = format!("error in a listener of {topic}: {}", error.message);
                host.warn("MATLAB:callback:error", &message)?;
            }
            outcome => drop(outcome?),
        }
    }
    Ok(())
}

/// The subscriptions to a topic, the newest first. They are copied, as a callback may add more.
fn subscribers(source: &Object, topic: &str) -> Vec<Subscription> {
    let Some(instance) = source.data_as::<Instance>() else { return Vec::new() };
    let mut all = instance.subscriptions.borrow_mut();
    all.retain(|subscription| subscription.listener.live().is_some());
    all.iter().rev().filter(|own| own.topics.iter().any(|own| own == topic)).cloned().collect()
}

fn event_source<'a>(name: &str, source: &'a Value) -> Result<(&'a Rc<Object>, &'a Instance)> {
    let object = source.as_object().filter(|object| object.class.is_handle);
    let found = object.and_then(|object| Some((object, object.data_as()?)));
    found.ok_or_else(|| err!("{name}: the source must be one object of a handle class"))
}

fn declared_event(name: &str, source: &Object, event: &Value) -> Result<String> {
    let event = event.as_str().ok_or_else(invalid_call)?;
    if !source.class.events.iter().any(|declared| **declared == *event) {
        bail!("{name}: the class '{}' declares no event '{event}'", source.class.name);
    }
    Ok(event.into_owned())
}

fn property_topics(
    name: &str,
    source: &Object,
    properties: &Value,
    event: &Value,
) -> Result<Vec<String>> {
    let Some(event) = event.as_str().filter(|event| matches!(&**event, "PreSet" | "PostSet"))
    else {
        bail!("{name}: the event of a property must be 'PreSet' or 'PostSet'")
    };
    let topic = |property: &Value| {
        let property = property.as_str().ok_or_else(invalid_call)?;
        if !source.class.properties.iter().any(|own| own.is_observable && *own.name == *property) {
            bail!(
                "{name}: '{property}' is not a SetObservable property of '{}'",
                source.class.name
            );
        }
        Ok(format!("{property}.{event}"))
    };
    let list = properties.as_cell().map_or(std::slice::from_ref(properties), Array::as_slice);
    list.iter().map(topic).collect()
}

fn create(host: &mut dyn Host, class: &str) -> Result<Rc<Object>> {
    let created = host.create_object(class, &Value::empty())?;
    created.and_then(|own| own.as_object().cloned()).ok_or_else(|| err!("class not found: {class}"))
}

fn get(object: &Object, property: &str) -> Value {
    let instance = object.data_as::<Instance>();
    instance.and_then(|own| own.properties.borrow().get(property).cloned()).unwrap_or_default()
}

fn set(object: &Rc<Object>, property: &str, value: Value) {
    Object::note_store(object, &value);
    if let Some(instance) = object.data_as::<Instance>() {
        instance.properties.borrow_mut().set(property, value);
    }
}
