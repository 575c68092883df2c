import type { ReactNode } from "react";
import { Dialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import type { ActionResult } from "../../api/types";
import { ErrorText } from "../../components/Placeholders";
import { Command, useAction } from "./useAction";

export interface ActionProps {
  action: string;
  title: string;
  /** The text of the button that carries it out. */
  confirm: string;
  isDestructive?: boolean;
  request: object;
  onClose: () => void;
  onDone?: (result: ActionResult) => void;
  children: ReactNode;
}

export function ActionDialog({
  action,
  title,
  confirm,
  isDestructive,
  request,
  onClose,
  onDone,
  children,
}: ActionProps) {
  const run = useAction(action, (result) => {
    onClose();
    onDone?.(result);
  });
  return (
    <ModalOverlay className="overlay" isOpen onOpenChange={onClose} isKeyboardDismissDisabled={run.isPending}>
      <Modal className="modal">
        <Dialog role={isDestructive ? "alertdialog" : "dialog"}>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              run.mutate(request);
            }}
          >
            <Heading slot="title">{title}</Heading>
            {children}
            <Command action={action} request={request} />
            <ErrorText error={run.error} />
            <div className="buttons">
              <button type="button" onClick={onClose} disabled={run.isPending} autoFocus={isDestructive}>
                Cancel
              </button>
              <button className={isDestructive ? "danger" : "primary"} disabled={run.isPending}>
                {run.isPending ? "Working…" : confirm}
              </button>
            </div>
          </form>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
