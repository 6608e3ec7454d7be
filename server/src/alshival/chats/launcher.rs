//! Where a chat's agent and commands run, with what, and how many agents at once.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use host::client::{Client, Job, Listener};
use host::link::{self, JobPlan};
use protocol::chat::Agents;
use protocol::{ApiError, ErrorCode, MachineId, UserId};
use tokio::io::DuplexStream;
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::agents::{self, Program};
use super::chat::Chat;
use crate::accounts::Tenant;
use crate::config::AgentSettings;
use crate::directory::Roster;
use crate::machines::{Machines, Site};
use crate::secret;

/// Longer than an idle agent takes to stop, so that one request stops only one.
const ASK_AGAIN: Duration = Duration::from_secs(2);
/// That an agent on another machine may have open to its tools.
const MOST_CONNECTIONS: usize = 32;

/// Answers the MCP requests that come on one connection.
pub type ServeTools = Arc<dyn Fn(DuplexStream) -> BoxFuture<'static, ()> + Send + Sync>;

pub struct Launcher {
    pub settings: AgentSettings,
    /// Where an agent on the server's machine finds our tools.
    mcp_url: String,
    serve_tools: ServeTools,
    pub machines: Arc<Machines>,
    roster: Roster,
    places: Arc<Semaphore>,
    /// Asks one idle agent to give up its place.
    pub place_wanted: Notify,
}

/// A host that is ready to run things for one person or channel.
pub struct Venue {
    pub host: Client,
    site: Site,
    variables: Vec<(String, String)>,
}

/// An agent's way to our tools, which lasts until this is dropped.
pub struct ToolRoute {
    pub url: String,
    _tunnel: Option<AbortOnDropHandle<()>>,
}

impl Launcher {
    pub fn new(
        settings: AgentSettings,
        machines: Arc<Machines>,
        roster: Roster,
        mcp_url: String,
        serve_tools: ServeTools,
    ) -> Self {
        let places = Arc::new(Semaphore::new(settings.max_running.into()));
        Self {
            settings,
            mcp_url,
            serve_tools,
            machines,
            roster,
            places,
            place_wanted: Notify::new(),
        }
    }

    pub(super) async fn venue_of(&self, chat: &Chat) -> Result<Venue, ApiError> {
        let head = chat.read(|state| state.head.clone());
        let Some(owner_id) = head.owner_id else {
            let tenant = self
                .machines
                .local
                .as_run(Tenant::Channel(chat.id.as_channel()));
            return self.venue_at(Site::Local(tenant), Vec::new()).await;
        };
        let machine_id = head.setting.machine_id;
        if machine_id
            .as_ref()
            .is_some_and(|id| self.machines.get(id).is_none())
        {
            return Err(ErrorCode::WrongState
                .with("This chat's machine has been removed. Choose another in its settings."));
        }
        self.venue_for(&owner_id, machine_id.as_ref()).await
    }

    pub(super) async fn venue_for(
        &self,
        user_id: &UserId,
        machine_id: Option<&MachineId>,
    ) -> Result<Venue, ApiError> {
        let site = match machine_id {
            Some(id) => Site::Remote(self.machines.find(user_id, id)?),
            None => Site::Local(self.machines.local.as_run(Tenant::Person(user_id.clone()))),
        };
        let variables = self.roster.directory().variables(user_id);
        self.venue_at(site, variables).await
    }

    async fn venue_at(
        &self,
        site: Site,
        variables: Vec<(String, String)>,
    ) -> Result<Venue, ApiError> {
        Ok(Venue {
            host: self.machines.host_at(&site).await?.client,
            site,
            variables,
        })
    }

    async fn installed(&self, venue: &Venue) -> Result<Vec<Program>, ApiError> {
        let command = self.settings.command.as_deref();
        agents::installed(&venue.host, command, venue.site.machine().is_none()).await
    }

    fn install_advice(&self, venue: &Venue) -> String {
        let machine = venue.site.machine().map(|machine| &*machine.name);
        agents::install_advice(self.settings.command.as_deref(), machine)
    }

    pub(super) async fn agents(&self, venue: &Venue) -> Result<Agents, ApiError> {
        let installed = self.installed(venue).await?;
        Ok(Agents {
            agents: installed.iter().map(Program::name).collect(),
            problem: installed.is_empty().then(|| self.install_advice(venue)),
        })
    }

    /// Never another than the one that was chosen, which would send the chat to another provider,
    /// unless `--agent-command` leaves no choice.
    pub(super) async fn agent(
        &self,
        venue: &Venue,
        chosen: Option<&str>,
    ) -> Result<Program, ApiError> {
        let installed = self.installed(venue).await?;
        let has_no_choice = venue.site.machine().is_none() && self.settings.command.is_some();
        let chosen = chosen.filter(|_| !has_no_choice && !installed.is_empty());
        let found = installed
            .into_iter()
            .find(|program| chosen.is_none_or(|id| id == program.id()));
        found.ok_or_else(|| {
            ErrorCode::BadInput.with(match chosen {
                Some(id) => format!(
                    "The agent `{id:.80}` is not installed there. Install it, or choose another in the chat's settings."
                ),
                None => self.install_advice(venue),
            })
        })
    }

    /// On another machine it is a port there, carried by the link: an agent would not trust a local
    /// certificate, or get past a proxy's sign-in.
    pub(super) async fn tool_route(&self, venue: &Venue) -> Result<ToolRoute, ApiError> {
        if venue.site.machine().is_none() {
            return Ok(ToolRoute {
                url: self.mcp_url.clone(),
                _tunnel: None,
            });
        }
        let listener = venue.host.listen().await?;
        let url = format!("http://127.0.0.1:{}/mcp", listener.port);
        let tunnel = tokio::spawn(tunnel(listener, self.serve_tools.clone()));
        Ok(ToolRoute {
            url,
            _tunnel: Some(AbortOnDropHandle::new(tunnel)),
        })
    }

    pub fn running(&self) -> usize {
        usize::from(self.settings.max_running) - self.places.available_permits()
    }

    pub fn free_place(&self) -> Option<OwnedSemaphorePermit> {
        self.places.clone().try_acquire_owned().ok()
    }

    pub async fn wait_for_place(&self) -> Option<OwnedSemaphorePermit> {
        let mut place = std::pin::pin!(self.places.clone().acquire_owned());
        loop {
            self.place_wanted.notify_one();
            if let Ok(place) = timeout(ASK_AGAIN, &mut place).await {
                return place.ok();
            }
        }
    }
}

impl Venue {
    /// The absolute form of a chat's folder, or without one of the workspace.
    pub async fn folder(&self, cwd: Option<String>) -> Result<String, ApiError> {
        self.host.find_any_folder(cwd.unwrap_or_default()).await
    }

    pub async fn start_agent(
        &mut self,
        agent: &Program,
        folder: String,
        settings: &AgentSettings,
    ) -> Result<Job, ApiError> {
        if self.site.machine().is_none() {
            self.variables
                .extend(agent.shared_account_variables(&settings.passed_on));
        }
        let program = link::Program::Direct {
            path: agent.path.clone(),
            arguments: agent.arguments.clone(),
        };
        self.start(program, folder).await.map_err(|error| {
            let problem = format!("The agent `{}` could not be run: {error}.", agent.path);
            error.code.with(problem)
        })
    }

    pub async fn start_script(&self, script: String, folder: String) -> Result<Job, ApiError> {
        self.start(link::Program::Script(script), folder).await
    }

    async fn start(&self, program: link::Program, folder: String) -> Result<Job, ApiError> {
        let mut variables = self.variables.clone();
        // opencode also listens on a port, which anyone on the machine could otherwise use.
        variables.push(("OPENCODE_SERVER_PASSWORD".into(), secret::random()));
        let folder = Some(folder);
        self.host
            .job(JobPlan {
                program,
                variables,
                folder,
            })
            .await
    }
}

async fn tunnel(mut listener: Listener, serve: ServeTools) {
    let mut connections = JoinSet::new();
    while let Ok(connection) = listener.accept().await {
        while connections.try_join_next().is_some() {}
        if connections.len() < MOST_CONNECTIONS {
            connections.spawn(serve(connection));
        }
    }
}
