import { clsx } from 'clsx';
import { Check, Ellipsis, type LucideIcon } from 'lucide-react';
import { DropdownMenu as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'react-router';
import { IconButton } from '#src/ui/controls/button.tsx';

const ITEM =
  'flex min-h-8 cursor-pointer items-center gap-2 rounded-md px-2 py-1 outline-none ' +
  'select-none data-disabled:cursor-not-allowed data-disabled:text-muted ' +
  'data-highlighted:bg-surface-hover';

interface MenuProps {
  /** A button. */
  trigger: ReactElement;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ trigger, align = 'start', children }: MenuProps): ReactNode {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal container={document.getElementById('overlays')}>
        <Radix.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className="floating z-60! max-h-(--radix-popper-available-height) max-w-76 min-w-44 overflow-y-auto p-1"
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** The "…" menu at the end of a row. */
export function RowMenu({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <Menu align="end" trigger={<IconButton icon={Ellipsis} size="small" label={label} />}>
      {children}
    </Menu>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  /** Makes the item a link. */
  to?: string;
  onSelect?: () => void;
  danger?: boolean;
  disabledReason?: string | false;
  children: ReactNode;
}

export function MenuItem(props: MenuItemProps): ReactNode {
  const { icon: Icon, to, onSelect, danger, disabledReason, children } = props;
  const content = (
    <>
      {Icon && <Icon className={clsx(!danger && 'text-muted')} />}
      <span className="min-w-0">
        {children}
        {disabledReason && <span className="block text-xs">{disabledReason}</span>}
      </span>
    </>
  );
  return (
    <Radix.Item
      asChild={Boolean(to)}
      disabled={Boolean(disabledReason)}
      onSelect={onSelect}
      className={clsx(ITEM, danger && 'text-danger')}
    >
      {to ? <Link to={to}>{content}</Link> : content}
    </Radix.Item>
  );
}

interface MenuChoiceProps {
  icon?: LucideIcon;
  checked: boolean;
  /** Several may be checked, so the menu stays open. */
  multiple?: boolean;
  onSelect: () => void;
  children: ReactNode;
}

export function MenuChoice(props: MenuChoiceProps): ReactNode {
  const { icon: Icon, checked, multiple, onSelect, children } = props;
  return (
    <Radix.CheckboxItem
      role={multiple ? 'menuitemcheckbox' : 'menuitemradio'}
      checked={checked}
      onCheckedChange={onSelect}
      onSelect={(event) => multiple && event.preventDefault()}
      className={ITEM}
    >
      {Icon && <Icon className="text-muted" />}
      <span className="min-w-0 flex-1 truncate">{children}</span>
      <Check className={clsx('text-accent', !checked && 'invisible')} />
    </Radix.CheckboxItem>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <Radix.Label className="truncate px-2 py-1 text-xs text-muted">{children}</Radix.Label>;
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className="-mx-1 my-1 border-t" />;
}
