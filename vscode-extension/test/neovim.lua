-- Runs the set-up that docs/editors.md gives, as written. `.ci/editors` runs this from the repository's root.
local manual = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
local snippet = assert(manual:match("\n```lua\n(.-)\n```"), "docs/editors.md has no Lua snippet")
assert(loadstring(snippet))()

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 20), "never saw " .. what)
end

local function request(method, params)
  local client = assert(vim.lsp.get_clients({ bufnr = 0, name = "pulint" })[1])
  local response = assert(client:request_sync(method, params, 60000, 0))
  return assert(response.result, vim.inspect(response.err)), client
end

local folder = vim.fn.tempname()
vim.fn.mkdir(folder, "p")
vim.fn.writefile({ "name: infra", "runtime: nodejs" }, folder .. "/Pulumi.yaml")
-- The emoji moves the finding by a different amount in each position encoding.
local line = 'new aws.ecs.Service("🚀", { desiredCount: 2 }, { ignoreChanges: ["desired_count"] });'
vim.fn.writefile({ 'import * as aws from "@pulumi/aws";', line }, folder .. "/index.ts")
vim.cmd.edit(folder .. "/index.ts")

wait_for("the finding", function() return #vim.diagnostic.get(0) > 0 end)
local finding = vim.diagnostic.get(0)[1]
assert(finding.source == "pulint" and finding.code == "unknown-property", vim.inspect(finding))
assert(line:sub(finding.col + 1, finding.end_col):match('^"?desired_count"?$'), vim.inspect(finding))

local diagnostic = finding.user_data.lsp
local actions, client = request("textDocument/codeAction", {
  textDocument = vim.lsp.util.make_text_document_params(0),
  range = diagnostic.range,
  context = { diagnostics = { diagnostic } },
})
vim.lsp.util.apply_workspace_edit(actions[1].edit, client.offset_encoding)
assert(vim.fn.getline(2) == line:gsub("desired_count", "desiredCount"), vim.fn.getline(2))
wait_for("the finding clear", function() return #vim.diagnostic.get(0) == 0 end)

client:stop()
wait_for("the server stop", function() return vim.lsp.get_client_by_id(client.id) == nil end)
print("Neovim: the finding appeared, and its quick fix cleared it\n")
