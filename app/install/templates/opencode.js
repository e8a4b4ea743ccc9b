// Written by `stellar-memory install`, which replaces this file while this line is here.
// OpenCode 2 calls setup(); OpenCode 1 (from 1.18.29) calls server().
import { execFile } from "node:child_process"

function connect(cwd) {
  const briefings = new Map()
  const leftOver = new Map() // what a stop said. The turn is over by then, so it goes with the next prompt.
  const stops = new Set()

  // Never fails: a teammate may not have the program.
  const hook = (event, session_id, fields) =>
    new Promise((resolve) => {
      const child = execFile("stellar-memory", ["hook", "opencode", event], { cwd, timeout: 25000 }, (_, stdout) => {
        try {
          resolve(JSON.parse(stdout))
        } catch {
          resolve({})
        }
      })
      child.stdin?.on("error", () => {})
      child.stdin?.end(JSON.stringify({ session_id, cwd, ...fields }))
    })

  // A new process has lost what an earlier one added to a session, as after a `clear`.
  const briefing = async (session) => {
    if (!briefings.has(session)) briefings.set(session, hook("start", session, { source: "clear" }))
    return (await briefings.get(session)).context
  }

  return {
    briefing,
    compacted: (session) => briefings.delete(session),
    async prompt(session, prompt) {
      await Promise.all([briefing(session), ...stops])
      const texts = [leftOver.get(session), (await hook("prompt", session, { prompt })).context]
      leftOver.delete(session)
      return texts.filter(Boolean).join("\n\n")
    },
    async before(session, tool_name, tool_input) {
      const { deny } = await hook("before-tool", session, { tool_name, tool_input })
      if (deny) throw new Error(deny)
    },
    after: async (session, fields) => (await hook("after-tool", session, fields)).context,
    stop(session, last_assistant_message) {
      const stopping = hook("stop", session, { last_assistant_message }).then(({ context }) => {
        if (context) leftOver.set(session, context)
        stops.delete(stopping)
      })
      stops.add(stopping)
    },
    finished: () => Promise.all(stops),
  }
}

export default {
  id: "stellar-memory",

  async setup(ctx) {
    const memory = connect(ctx.location.directory)
    const recalls = new Map()
    await ctx.session.hook("prompt", async ({ sessionID, prompt }) => {
      recalls.set(sessionID, [...(recalls.get(sessionID) ?? []), await memory.prompt(sessionID, prompt?.text)])
    })
    await ctx.session.hook("context", async ({ sessionID, system }) => {
      const texts = sessionID ? [await memory.briefing(sessionID), ...(recalls.get(sessionID) ?? [])] : []
      for (const text of texts.filter(Boolean)) system.push({ type: "text", text })
    })
    await ctx.tool.hook("execute.before", (event) => memory.before(event.sessionID, event.tool, event.input))
    await ctx.tool.hook("execute.after", async (event) => {
      const { tool: tool_name, input: tool_input, result, status } = event
      const text = await memory.after(event.sessionID, { tool_name, tool_input, tool_response: result, status })
      if (!text || !result) return
      const parts = typeof result.content === "string" ? [{ type: "text", text: result.content }] : result.content
      event.result = { ...result, content: [...(parts ?? []), { type: "text", text }] }
    })
    const listening = new AbortController()
    const listen = async () => {
      for await (const { type, data } of ctx.event.subscribe({ signal: listening.signal })) {
        if (type === "session.idle" || type === "session.execution.succeeded") memory.stop(data?.sessionID)
      }
    }
    listen().catch(() => {})
    return () => {
      listening.abort()
      return memory.finished()
    }
  },

  async server({ directory }) {
    const memory = connect(directory)
    const recalls = new Map() // by the id of the prompt's message
    const replies = new Map()
    return {
      "chat.message": async ({ sessionID }, { message, parts }) => {
        replies.delete(sessionID)
        recalls.set(message.id, await memory.prompt(sessionID, parts.map((part) => part.text).join("\n")))
      },
      // Our text joins the prompt that it belongs to, the same in every request, so that the prefix can be cached.
      // Strict back ends refuse a second system message, and the request for a title would get it too.
      "experimental.chat.messages.transform": async (_, { messages }) => {
        const prompts = messages.filter(({ info }) => info.role === "user")
        for (const [at, prompt] of prompts.entries()) {
          const { id: messageID, sessionID } = prompt.info
          const texts = [at === 0 && (await memory.briefing(sessionID)), recalls.get(messageID)]
          const text = texts.filter(Boolean).join("\n\n")
          const part = { id: `${messageID}-memory`, messageID, sessionID, type: "text", text, synthetic: true }
          if (text) prompt.parts = [...prompt.parts.filter(({ id }) => id !== part.id), part]
        }
      },
      "experimental.text.complete": async ({ sessionID }, { text }) => void replies.set(sessionID, text),
      "tool.execute.before": ({ sessionID, tool }, { args }) => memory.before(sessionID, tool, args),
      "tool.execute.after": async ({ sessionID, tool, args }, result) => {
        const call = { tool_name: tool, tool_input: args, tool_response: result }
        const text = await memory.after(sessionID, { ...call, keeps_last_reply: true })
        if (text) result.output += `\n\n${text}`
      },
      event: async ({ event: { type, properties } }) => {
        if (type === "session.idle") memory.stop(properties.sessionID, replies.get(properties.sessionID))
        if (type === "session.compacted") memory.compacted(properties.sessionID)
      },
      dispose: memory.finished, // or `opencode run` ends before the summary is stored
    }
  },
}
