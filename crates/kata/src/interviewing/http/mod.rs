//! Requests to OpenAI-compatible servers.

mod curl;
mod endpoint;
mod url;

pub use curl::RequestBody;
pub use endpoint::{Endpoint, EndpointSettings, HttpError};
pub use url::BaseUrl;
