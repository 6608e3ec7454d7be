//! An agent's requests that wait for a person.

use agent_client_protocol::v1::Responder;
use agent_client_protocol::v1::schema::{
    CreateElicitationRequest, CreateElicitationResponse, ElicitationAcceptAction,
    ElicitationAction, PermissionOption, PermissionOptionKind as Kind, RequestPermissionOutcome,
    RequestPermissionRequest, RequestPermissionResponse, SelectedPermissionOutcome,
};
use protocol::chat::{Choice, Field};

use super::{Event, ToolReport, forms};
use crate::text::clipped;

const MOST_CHOICES: usize = 8;
const NAME_BYTES: usize = 200;

/// A permission request, with the answers that it can have.
pub struct Permit {
    pub options: Vec<Choice>,
    pub asking: Asking,
}

/// An open request. Dropping it tells the agent that it was cancelled.
pub struct Asking(Option<Box<Waiting>>);

enum Waiting {
    Permission(Responder<RequestPermissionResponse>),
    Question(Responder<CreateElicitationResponse>),
}

impl Asking {
    /// The agent no longer wants an answer.
    pub fn is_withdrawn(&self) -> bool {
        self.0.as_deref().is_none_or(|waiting| match waiting {
            Waiting::Permission(responder) => responder.cancellation().is_cancelled(),
            Waiting::Question(responder) => responder.cancellation().is_cancelled(),
        })
    }

    pub fn choose(mut self, option_id: &str) {
        let chosen = SelectedPermissionOutcome::new(option_id.to_owned());
        self.respond(
            RequestPermissionOutcome::Selected(chosen),
            ElicitationAction::Cancel,
        );
    }

    /// The answers have been checked. Without any, the question is declined.
    pub fn fill(mut self, fields: &[Field], answers: Option<&[Vec<String>]>) {
        let action = answers.map_or(ElicitationAction::Decline, |answers| {
            let content = Some(forms::content(fields, answers)).filter(|_| !fields.is_empty());
            ElicitationAction::Accept(ElicitationAcceptAction::new().content(content))
        });
        self.respond(RequestPermissionOutcome::Cancelled, action);
    }

    /// With whichever fits the request.
    fn respond(&mut self, outcome: RequestPermissionOutcome, action: ElicitationAction) {
        let _ = self.0.take().map(|waiting| match *waiting {
            Waiting::Permission(responder) => {
                responder.respond(RequestPermissionResponse::new(outcome))
            }
            Waiting::Question(responder) => {
                responder.respond(CreateElicitationResponse::new(action))
            }
        });
    }
}

impl Drop for Asking {
    fn drop(&mut self) {
        self.respond(
            RequestPermissionOutcome::Cancelled,
            ElicitationAction::Cancel,
        );
    }
}

pub fn permission(
    request: RequestPermissionRequest,
    responder: Responder<RequestPermissionResponse>,
) -> Event {
    let choice = |option: PermissionOption| Choice {
        id: option.option_id.to_string(),
        name: clipped(&option.name, NAME_BYTES),
        allows: matches!(option.kind, Kind::AllowOnce | Kind::AllowAlways),
        is_lasting: matches!(option.kind, Kind::AllowAlways | Kind::RejectAlways),
    };
    let permit = Permit {
        options: request
            .options
            .into_iter()
            .take(MOST_CHOICES)
            .map(choice)
            .collect(),
        asking: Asking(Some(Waiting::Permission(responder).into())),
    };
    Event::Permission(ToolReport::of(request.tool_call).into(), permit)
}

/// `None` for a kind of question that cannot be shown, which is thereby cancelled.
pub fn question(
    request: CreateElicitationRequest,
    responder: Responder<CreateElicitationResponse>,
) -> Option<Event> {
    let asking = Asking(Some(Waiting::Question(responder).into()));
    Some(Event::Question(forms::question(request)?.into(), asking))
}
